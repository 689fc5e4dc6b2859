#include "session/plugin/plugin_backend.h"

#include <cstring>

namespace midge::host {
namespace {

std::string operation_of(const Claims& claims, int32_t layer) {
  return operator_name(claims.model().operator_id(claims.subgraph().op(layer)));
}

}  // namespace

bool is_compiled_for_edge_tpu(const Model& model) {
  for (int32_t index = 0; index < model.subgraph_count(); ++index) {
    const Subgraph graph = model.subgraph(index);
    for (int32_t layer = 0; layer < graph.operator_count(); ++layer) {
      if (std::strcmp(operator_name(model.operator_id(graph.op(layer))), kEdgeTpuOperator) == 0)
        return true;
    }
  }
  return false;
}

PluginBackend::PluginBackend(const Delegate& delegate, Span<const uint8_t> model,
                             const Survey& survey, const PluginSettings& settings)
    : KernelRunner(delegate.name(),
                   "Check the device, and that the plugin, its driver and the model's compiler are "
                   "of versions that go together.",
                   model, delegate.native_.get(), settings),
      survey_(survey) {}

const PluginGraph* PluginBackend::graph(int32_t subgraph) const {
  const auto found = graphs_.find(subgraph);
  return found != graphs_.end() ? &found->second : nullptr;
}

const char* PluginBackend::claim(Claims& claims) {
  const int32_t index = claims.subgraph_index();
  const auto surveyed = survey_.graphs.find(index);
  if (surveyed == survey_.graphs.end()) {
    claims.take_unless([](int32_t /*layer*/) { return "it never runs"; });
    return nullptr;
  }
  PluginGraph& graph =
      graphs_.try_emplace(index, link_, file_, index, surveyed->second).first->second;
  link_.reports.clear();
  if (!graph.offer(claims)) {
    has_refused_ = true;
    return failure("it refused the model");
  }

  std::set<std::string> taken;
  for (const int32_t layer : claims.schedule().order()) {
    if (claims.schedule().place(layer).accelerator == this)
      taken.insert(operation_of(claims, layer));
  }
  has_layers_ = has_layers_ || !taken.empty();
  const char* edge_tpu_reason =
      is_compiled_for_edge_tpu(claims.model())
          ? "edgetpu_compiler left it for the CPU"
          : "the model is not compiled for the Edge TPU; run edgetpu_compiler on it first";
  claims.take_unless([&](int32_t layer) {
    if (is_edge_tpu()) return edge_tpu_reason;
    const char* obstacle = graph.obstacle(layer);
    return obstacle != nullptr ? obstacle
                               : reasons_.insert(reason_for(claims, layer, taken)).first->c_str();
  });
  return nullptr;
}

// The interface has no place for reasons, so this is what can be seen from outside.
std::string PluginBackend::reason_for(const Claims& claims, int32_t layer,
                                      const std::set<std::string>& operations_taken) const {
  const bool took_others = operations_taken.count(operation_of(claims, layer)) != 0;
  std::string reason =
      std::string(name()) + (took_others ? " claimed others of its kind, so check its types, "
                                           "shapes and options"
                                         : " claimed no operator of its kind");
  if (operations_taken.empty() && !link_.reports.empty()) reason += " (" + link_.reports + ")";
  return reason;
}

Status PluginBackend::prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) {
  const Status status = KernelRunner::prepare(partition, node, scratch_bytes);
  // LiteRT prepares a delegate's kernels as it applies the delegate, unless that has this flag.
  const bool is_prepared_later =
      (link_.delegate->flags & kTfLiteDelegateFlagsAllowDynamicTensors) != 0;
  if (status == Status::kUnsupportedModel && !is_prepared_later) has_refused_ = true;
  return status;
}

}  // namespace midge::host
