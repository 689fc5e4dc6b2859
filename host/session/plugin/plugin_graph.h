#pragma once

#include <deque>
#include <string>
#include <vector>

#include "load/survey.h"
#include "midge/accelerator.h"
#include "session/plugin/abi.h"
#include "session/plugin/node_record.h"
#include "session/plugin/plugin_settings.h"
#include "session/plugin/replace_call.h"
#include "session/plugin/tensor_table.h"

namespace midge::host {

// What the subgraphs of one model share in front of one plugin.
struct PluginLink {
  PluginLink(TfLiteDelegate* plugin, const PluginSettings& given)
      : delegate(plugin), settings(given) {}

  TfLiteDelegate* delegate;
  const PluginSettings& settings;
  ExternalContexts own_contexts = {};  // What the plugin has set, which hides the program's.
  std::string reports;                 // The plugin's errors, and midge's about its calls.
  bool is_logged = true;               // Whether those also go to PluginSettings::log.

  void report(const std::string& message);
};

// One subgraph as a plugin sees it, and the callbacks that it may use. As in LiteRT, partitions
// are nodes too, numbered after the file's layers.
class PluginGraph {
 public:
  PluginGraph(PluginLink& link, const File& file, int32_t subgraph, const GraphSurvey& survey);
  PluginGraph(const PluginGraph&) = delete;
  PluginGraph& operator=(const PluginGraph&) = delete;
  ~PluginGraph();

  // Lets the plugin claim layers. Returns whether it succeeded.
  bool offer(Claims& claims);
  // Why the plugin is not shown a layer, or null.
  const char* obstacle(int32_t layer) const;

  TfLiteContext* context() { return &context_; }
  TensorTable& tensors() { return tensors_; }
  int32_t layer_count() const { return layer_count_; }
  int32_t node_count() const { return static_cast<int32_t>(nodes_.size()); }
  NodeRecord& node(int32_t index) { return nodes_[index]; }
  const NodeRecord& node(int32_t index) const { return nodes_[index]; }
  // The nodes that run, in their order, as offer() left them.
  const std::vector<int>& final_plan() const { return final_plan_; }

 private:
  static PluginGraph& of(const TfLiteContext* context);
  static TfLiteDelegate* delegate_of(TfLiteContext* context) { return of(context).link_.delegate; }
  static TfLiteStatus receive_claim(TfLiteContext* context, const abi::ReplaceCall& call) {
    return of(context).replace(call);
  }
  void connect_tensor_callbacks();
  void connect_graph_callbacks();

  TfLiteStatus fail(const std::string& message);
  bool is_claiming();
  bool select(const TfLiteIntArray* nodes, std::vector<int32_t>& layers);
  std::vector<int> current_plan() const;
  TfLiteStatus get_plan(TfLiteIntArray** plan);
  TfLiteStatus preview(const TfLiteIntArray* nodes, TfLiteDelegateParams** partitions, int* count);
  TfLiteStatus replace(const abi::ReplaceCall& call);

  PluginLink& link_;
  const File& file_;
  const GraphSurvey& survey_;
  Subgraph graph_;
  int32_t layer_count_;
  TfLiteContext context_ = {};
  TensorTable tensors_;
  std::deque<NodeRecord> nodes_;
  std::vector<int> final_plan_;

  // For the length of offer().
  Claims* claims_ = nullptr;
  abi::OwnedInts plan_;
  std::vector<PartitionRecord> previews_;
  std::vector<TfLiteDelegateParams> preview_params_;
};

}  // namespace midge::host
