#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tensorflow/lite/core/c/common.h"

namespace tflite {

// One graph of an interpreter's model. Only the main one and those of signatures can be run.
//
// A TfLiteTensor lasts as long as the interpreter. The data of an input or an output is null until
// AllocateTensors(), and then stays where it is until an input of this graph is resized.
class Subgraph {
 public:
  using NodeAndRegistration = std::pair<TfLiteNode, TfLiteRegistration>;

  Subgraph(const Subgraph&) = delete;
  Subgraph& operator=(const Subgraph&) = delete;

  int GetSubgraphIndex() const { return index_; }
  const std::string& GetName() const { return name_; }
  const std::vector<int>& inputs() const { return inputs_; }
  const std::vector<int>& outputs() const { return outputs_; }
  const std::vector<int>& variables() const { return variables_; }

  size_t tensors_size() const { return context_.tensors_size; }
  // Null for an index that it does not have.
  TfLiteTensor* tensor(int index) const {
    return static_cast<size_t>(index) < tensors_size() ? context_.tensors + index : nullptr;
  }

  // A delegate's partitions are nodes too, numbered after those of the file.
  size_t nodes_size() const { return nodes_.size(); }
  const std::vector<int>& execution_plan() const { return plan_; }
  const NodeAndRegistration* node_and_registration(int index) const {
    return static_cast<size_t>(index) < nodes_.size() ? &nodes_[index] : nullptr;
  }

  TfLiteStatus ResizeInputTensor(int index, const std::vector<int>& dims);
  // The same, but only a size that the model leaves open may change.
  TfLiteStatus ResizeInputTensorStrict(int index, const std::vector<int>& dims);
  // For an input or an output. Its values are copied to or from there at each invocation.
  TfLiteStatus SetCustomAllocationForTensor(int index, const TfLiteCustomAllocation& allocation,
                                            int64_t flags = kTfLiteCustomAllocationFlagsNone);
  TfLiteStatus AllocateTensors();
  TfLiteStatus Invoke();
  // Resource variables are left as they are.
  TfLiteStatus ResetVariableTensors();

 protected:
  explicit Subgraph(int index) : index_(index) {}
  ~Subgraph() = default;

  int index_;
  std::string name_;
  TfLiteContext context_ = {};
  std::vector<int> inputs_;
  std::vector<int> outputs_;
  std::vector<int> variables_;
  std::vector<NodeAndRegistration> nodes_;
  std::vector<int> plan_;
};

}  // namespace tflite
