// A program's own kernels for LiteRT. Each is an operator, so the load gives it true shapes and
// keeps the file's order, and its step is that of a partition with one layer.
#pragma once

#include <map>
#include <vector>

#include "load/layer.h"
#include "session/plugin/kernel_runner.h"

namespace midge::host {

// The entries that lead a load to PluginSettings::kernels. They go before midge's own.
std::vector<Operator> user_operators(Span<const uint8_t> model, const PluginSettings& settings);

// The kernels' instances for one load.
class UserKernels final : public KernelRunner {
 public:
  // A survey comes before the delegates, one of which may take a layer whose kernel cannot work
  // without it. So there a kernel may fail in silence, and its outputs get the file's shapes.
  enum class Purpose { kRun, kSurvey };

  // An operator's prepare function carries no data. While one of these lasts, the entries of
  // user_operators() use its kernels on this thread.
  class InUse {
   public:
    explicit InUse(UserKernels& kernels);
    InUse(const InUse&) = delete;
    InUse& operator=(const InUse&) = delete;
    ~InUse();

   private:
    UserKernels* outer_;
  };

  UserKernels(Span<const uint8_t> model, const PluginSettings& settings, Purpose purpose);

  // The prepare function of those entries.
  static Status prepare_layer(Node& node);

  const char* claim(Claims& /*claims*/) override { return nullptr; }
  Status prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) override;

 private:
  struct Instance {
    int32_t layer;
    std::vector<int32_t> inputs;  // Without the absent ones.
    std::vector<int32_t> outputs;
    std::vector<Shape> input_shapes;
  };

  NodeRecord& node_of(PluginGraph& graph, const Partition& partition) override {
    return graph.node(partition.index);
  }
  Status lower(Node& node, int32_t layer, const UserKernel& kernel);
  void start(int32_t subgraph, int32_t layer, const UserKernel& kernel);

  Purpose purpose_;
  std::map<LayerKey, Instance> instances_;
};

}  // namespace midge::host
