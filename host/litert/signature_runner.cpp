#include "tensorflow/lite/core/signature_runner.h"

#include "litert/engine/engine.h"

namespace tflite {

SignatureRunner::SignatureRunner(midge::litert::Engine& engine, Subgraph& graph, std::string key,
                                 Indices inputs, Indices outputs)
    : engine_(engine),
      graph_(graph),
      key_(std::move(key)),
      inputs_(std::move(inputs)),
      outputs_(std::move(outputs)) {
  for (const auto& [name, index] : inputs_) input_names_.push_back(name.c_str());
  for (const auto& [name, index] : outputs_) output_names_.push_back(name.c_str());
}

int SignatureRunner::find(const Indices& indices, const char* name) const {
  const std::string wanted = name != nullptr ? name : "";
  if (const auto found = indices.find(wanted); found != indices.end())
    return static_cast<int>(found->second);
  std::string message = "The signature " + key_ + " has no " +
                        (&indices == &inputs_ ? "input" : "output") + " named \"" + wanted +
                        "\". Use one of:";
  for (const auto& [known, index] : indices) message += " " + known;
  midge::litert::report(engine_.reporter(), message);
  return -1;
}

TfLiteStatus SignatureRunner::ResizeInputTensor(const char* name, const std::vector<int>& dims) {
  const int index = find(inputs_, name);
  return index < 0 ? kTfLiteError : graph_.ResizeInputTensor(index, dims);
}

TfLiteStatus SignatureRunner::ResizeInputTensorStrict(const char* name,
                                                      const std::vector<int>& dims) {
  const int index = find(inputs_, name);
  return index < 0 ? kTfLiteError : graph_.ResizeInputTensorStrict(index, dims);
}

TfLiteStatus SignatureRunner::SetCustomAllocationForInputTensor(
    const char* name, const TfLiteCustomAllocation& allocation, int64_t flags) {
  const int index = find(inputs_, name);
  return index < 0 ? kTfLiteError : graph_.SetCustomAllocationForTensor(index, allocation, flags);
}

TfLiteStatus SignatureRunner::SetCustomAllocationForOutputTensor(
    const char* name, const TfLiteCustomAllocation& allocation, int64_t flags) {
  const int index = find(outputs_, name);
  return index < 0 ? kTfLiteError : graph_.SetCustomAllocationForTensor(index, allocation, flags);
}

TfLiteStatus SignatureRunner::Cancel() { return engine_.cancel(); }

}  // namespace tflite
