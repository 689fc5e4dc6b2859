#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "load/survey.h"
#include "midge/model/model.h"
#include "session/plugin/abi.h"

namespace midge::host {

abi::Type plugin_type(Type type);

// A subgraph's tensors as a plugin sees them, and those that it adds. It keeps `context.tensors`
// pointing at them.
class TensorTable {
 public:
  TensorTable(abi::Context& context, const Model& model, const Subgraph& graph,
              const GraphSurvey& survey);
  TensorTable(const TensorTable&) = delete;
  TensorTable& operator=(const TensorTable&) = delete;
  ~TensorTable();

  bool has(int index) const { return static_cast<size_t>(index) < tensors_.size(); }
  abi::Tensor& operator[](int index) { return tensors_[index]; }

  // Returns the index of the first.
  int add(int count);
  // Plugins count on their pointers to tensors outlasting a few additions.
  void leave_room();

  // Takes `dims` over. Returns null, or why it cannot be done.
  static const char* resize(abi::Tensor& tensor, abi::IntArray* dims);

  // Gives a persistent temporary its memory, which a reset of the model leaves alone.
  void allocate_persistent(int index);

 private:
  void publish();

  abi::Context& context_;
  std::vector<abi::Tensor> tensors_;
  std::map<int, std::vector<uint8_t>> persistent_;
};

}  // namespace midge::host
