#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tensorflow/lite/core/subgraph.h"

namespace midge {
namespace litert {
class Engine;
}
}  // namespace midge

namespace tflite {

// Runs one signature, whose tensors it knows by name. Its interpreter owns it.
class SignatureRunner {
 public:
  SignatureRunner(const SignatureRunner&) = delete;
  SignatureRunner& operator=(const SignatureRunner&) = delete;

  const std::string& signature_key() const { return key_; }
  size_t input_size() const { return input_names_.size(); }
  size_t output_size() const { return output_names_.size(); }
  // In alphabetical order.
  const std::vector<const char*>& input_names() const { return input_names_; }
  const std::vector<const char*>& output_names() const { return output_names_; }

  // These report a name that the signature does not have, and fail.
  TfLiteTensor* input_tensor(const char* name) { return graph_.tensor(find(inputs_, name)); }
  const TfLiteTensor* output_tensor(const char* name) const {
    return graph_.tensor(find(outputs_, name));
  }
  TfLiteStatus ResizeInputTensor(const char* name, const std::vector<int>& dims);
  TfLiteStatus ResizeInputTensorStrict(const char* name, const std::vector<int>& dims);
  TfLiteStatus SetCustomAllocationForInputTensor(const char* name,
                                                 const TfLiteCustomAllocation& allocation,
                                                 int64_t flags = kTfLiteCustomAllocationFlagsNone);
  TfLiteStatus SetCustomAllocationForOutputTensor(const char* name,
                                                  const TfLiteCustomAllocation& allocation,
                                                  int64_t flags = kTfLiteCustomAllocationFlagsNone);

  TfLiteStatus AllocateTensors() { return graph_.AllocateTensors(); }
  TfLiteStatus Invoke() { return graph_.Invoke(); }
  TfLiteStatus Cancel();

 private:
  friend class Interpreter;
  using Indices = std::map<std::string, uint32_t>;

  SignatureRunner(midge::litert::Engine& engine, Subgraph& graph, std::string key, Indices inputs,
                  Indices outputs);
  int find(const Indices& indices, const char* name) const;  // -1 if it is not there.

  midge::litert::Engine& engine_;
  Subgraph& graph_;
  std::string key_;
  Indices inputs_;
  Indices outputs_;
  std::vector<const char*> input_names_;
  std::vector<const char*> output_names_;
};

namespace impl {
using SignatureRunner = tflite::SignatureRunner;
}

}  // namespace tflite
