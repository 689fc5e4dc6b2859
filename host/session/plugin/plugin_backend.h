#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "load/survey.h"
#include "midge/accelerator.h"
#include "midge/delegate.h"
#include "session/plugin/plugin_graph.h"

namespace midge::host {

// A plugin as an accelerator, for one model. That and the survey must outlive it.
class PluginBackend final : public Accelerator {
 public:
  PluginBackend(std::shared_ptr<Delegate> delegate, Span<const uint8_t> model,
                const Survey& survey);

  const char* name() const override { return delegate_->name().c_str(); }
  const char* claim(Claims& claims) override;
  Status prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) override;
  const char* invoke(const Partition& partition, Span<void* const> memory) override;

 private:
  std::string reason_for(const Claims& claims, int32_t layer,
                         const std::set<std::string>& operations_taken) const;
  Status define_output(Node& node, int index, const abi::Tensor& tensor);
  const char* collect_output(PluginGraph& graph, int index, void* planned);
  const char* failure(const std::string& what);

  std::shared_ptr<Delegate> delegate_;  // First, so that the device outlasts the kernels.
  File file_;
  const Survey& survey_;
  PluginLink link_;
  std::map<int32_t, PluginGraph> graphs_;
  std::map<std::pair<const PluginGraph*, int>, std::vector<int>> planned_shapes_;  // Of outputs.
  std::set<std::string> reasons_;
  std::string failure_;
};

}  // namespace midge::host
