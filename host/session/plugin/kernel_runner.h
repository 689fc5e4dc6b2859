#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "midge/accelerator.h"
#include "session/plugin/plugin_graph.h"

namespace midge::host {

// Prepares and runs nodes whose code is a TfLiteRegistration: a plugin's partitions, or a program's
// own kernels. It is for one model, which must outlive it, as must the settings.
class KernelRunner : public Accelerator {
 public:
  virtual ~KernelRunner() = default;

  const char* name() const override { return name_.c_str(); }
  Status prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) override;
  const char* invoke(const Partition& partition, Span<void* const> memory) override;

  // Null unless a kernel here gives this output of a signature a shape and memory while it runs.
  const TfLiteTensor* dynamic_output(int32_t subgraph, int index);

 protected:
  // `advice` ends the message of each failure. `delegate` is null for a program's own kernels.
  KernelRunner(std::string name, const char* advice, Span<const uint8_t> model,
               TfLiteDelegate* delegate, const PluginSettings& settings);

  virtual NodeRecord& node_of(PluginGraph& graph, const Partition& partition) = 0;
  const char* failure(const std::string& what);

  File file_;
  PluginLink link_;
  std::map<int32_t, PluginGraph> graphs_;

 private:
  using TensorKey = std::pair<int32_t, int>;  // The subgraph, and the index there.

  Status define_output(Node& node, int index, const TfLiteTensor& tensor);
  const char* collect_output(PluginGraph& graph, TensorKey key, void* planned);

  std::string name_;
  const char* advice_;
  std::map<TensorKey, std::vector<int>> planned_shapes_;  // Of outputs.
  std::set<TensorKey> dynamic_outputs_;
  std::string failure_;
};

}  // namespace midge::host
