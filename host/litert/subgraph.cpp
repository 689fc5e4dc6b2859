#include "litert/engine/engine.h"
#include "midge/base/attributes.h"

namespace tflite {
namespace {

using midge::litert::Graph;

template <class Action>
TfLiteStatus attempt_on(Subgraph& subgraph, Action action) {
  Graph& graph = Graph::of(subgraph);
  return graph.engine().attempt([&] { action(graph); });
}

// Out of line, so that the usual invocation does not set up for its exceptions.
MIDGE_NOINLINE TfLiteStatus invoke_with_care(Subgraph& subgraph) {
  return attempt_on(subgraph, [](Graph& graph) { graph.engine().invoke(graph); });
}

}  // namespace

TfLiteStatus Subgraph::Invoke() {
  const Graph& graph = Graph::of(*this);
  midge::Interpreter* interpreter = graph.runs_in_place();
  if (interpreter == nullptr) return invoke_with_care(*this);
  if (interpreter->invoke() == midge::Status::kOk) return kTfLiteOk;
  return graph.engine().report_failed_invocation();
}

TfLiteStatus Subgraph::AllocateTensors() {
  return attempt_on(*this, [](Graph& graph) { graph.engine().allocate(graph); });
}

TfLiteStatus Subgraph::ResetVariableTensors() {
  return attempt_on(*this, [](Graph& graph) { graph.engine().reset_variables(graph); });
}

TfLiteStatus Subgraph::ResizeInputTensor(int index, const std::vector<int>& dims) {
  return attempt_on(*this, [&](Graph& graph) { graph.resize(index, dims, false); });
}

TfLiteStatus Subgraph::ResizeInputTensorStrict(int index, const std::vector<int>& dims) {
  return attempt_on(*this, [&](Graph& graph) { graph.resize(index, dims, true); });
}

TfLiteStatus Subgraph::SetCustomAllocationForTensor(int index,
                                                    const TfLiteCustomAllocation& allocation,
                                                    int64_t flags) {
  return attempt_on(*this, [&](Graph& graph) { graph.use_memory(index, allocation, flags); });
}

}  // namespace tflite
