#pragma once

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "load/survey.h"
#include "midge/accelerator.h"
#include "session/plugin/abi.h"
#include "session/plugin/node_record.h"
#include "session/plugin/replace_call.h"
#include "session/plugin/tensor_table.h"

namespace midge::host {

// What the subgraphs of one model share in front of one plugin.
struct PluginLink {
  abi::Delegate* delegate;
  std::array<void*, abi::kExternalContextCount> external_contexts = {};
  std::string reports;  // The plugin's errors, and midge's about its calls.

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

  abi::Context* context() { return &context_; }
  TensorTable& tensors() { return tensors_; }
  NodeRecord& node_of(const Partition& partition) { return nodes_[layer_count_ + partition.index]; }

 private:
  static PluginGraph& of(const abi::Context* context);
  static abi::Delegate* delegate_of(abi::Context* context) { return of(context).link_.delegate; }
  static abi::Status receive_claim(abi::Context* context, const abi::ReplaceCall& call) {
    return of(context).replace(call);
  }
  void connect_tensor_callbacks();
  void connect_graph_callbacks();

  abi::Status fail(const std::string& message);
  bool is_claiming();
  bool select(const abi::IntArray* nodes, std::vector<int32_t>& layers);
  abi::Status get_plan(abi::IntArray** plan);
  abi::Status preview(const abi::IntArray* nodes, abi::DelegateParams** partitions, int* count);
  abi::Status replace(const abi::ReplaceCall& call);

  PluginLink& link_;
  const File& file_;
  const GraphSurvey& survey_;
  Subgraph graph_;
  int32_t layer_count_;
  abi::Context context_ = {};
  TensorTable tensors_;
  std::deque<NodeRecord> nodes_;

  // For the length of offer().
  Claims* claims_ = nullptr;
  abi::OwnedInts plan_;
  std::vector<PartitionRecord> previews_;
  std::vector<abi::DelegateParams> preview_params_;
};

}  // namespace midge::host
