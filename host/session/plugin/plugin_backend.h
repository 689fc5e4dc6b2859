#pragma once

#include <set>
#include <string>

#include "load/survey.h"
#include "midge/delegate.h"
#include "session/plugin/kernel_runner.h"

namespace midge::host {

// A plugin as an accelerator, for one model. All that it is given must outlive it.
class PluginBackend final : public KernelRunner {
 public:
  PluginBackend(const Delegate& delegate, Span<const uint8_t> model, const Survey& survey,
                const PluginSettings& settings);

  const char* claim(Claims& claims) override;
  Status prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) override;

  // These three are known once it has been offered the layers.
  bool is_edge_tpu() const { return link_.own_contexts[kTfLiteEdgeTpuContext] != nullptr; }
  bool has_layers() const { return has_layers_; }
  const PluginGraph* graph(int32_t subgraph) const;  // Null for one that it was not offered.
  // Whether it failed in a way for which LiteRT would take the delegate off the model again.
  bool has_refused() const { return has_refused_; }

 private:
  NodeRecord& node_of(PluginGraph& graph, const Partition& partition) override {
    return graph.node(graph.layer_count() + partition.index);
  }
  std::string reason_for(const Claims& claims, int32_t layer,
                         const std::set<std::string>& operations_taken) const;

  const Survey& survey_;
  std::set<std::string> reasons_;
  bool has_layers_ = false;
  bool has_refused_ = false;
};

constexpr const char* kEdgeTpuOperator = "edgetpu-custom-op";

bool is_compiled_for_edge_tpu(const Model& model);

}  // namespace midge::host
