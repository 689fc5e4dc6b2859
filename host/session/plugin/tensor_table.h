#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "load/survey.h"
#include "midge/loader/shape.h"
#include "midge/model/model.h"
#include "session/plugin/abi.h"

namespace midge::host {

TfLiteType plugin_type(Type type);
Type file_type(TfLiteType type);

// A subgraph's tensors as a plugin sees them, and those that it adds. It keeps `context.tensors`
// pointing at them.
class TensorTable {
 public:
  TensorTable(TfLiteContext& context, const Model& model, const Subgraph& graph,
              const GraphSurvey& survey);
  explicit TensorTable(TfLiteContext& context) : context_(context) {}  // With none yet.
  TensorTable(const TensorTable&) = delete;
  TensorTable& operator=(const TensorTable&) = delete;
  ~TensorTable();

  bool has(int index) const { return static_cast<size_t>(index) < tensors_.size(); }
  TfLiteTensor& operator[](int index) { return tensors_[index]; }

  // Returns the index of the first.
  int add(int count);
  // Plugins count on their pointers to tensors outlasting a few additions.
  void leave_room();

  // Takes `dims` over. Returns null, or why it cannot be done.
  static const char* resize(TfLiteTensor& tensor, TfLiteIntArray* dims);
  // From anything with begin() and end().
  template <class Dims>
  static const char* resize(TfLiteTensor& tensor, const Dims& dims) {
    return resize(tensor, abi::new_ints(std::vector<int>(dims.begin(), dims.end())));
  }

  // For a tensor whose values are not the file's. `values` is null unless the load knows them.
  void set_computed(int index, const Shape& shape, const void* values);

  // Gives a tensor memory of its own, which a reset of the model leaves alone.
  void allocate_persistent(int index);

 private:
  // A program may also link midge::tflm, whose TfLiteTensor is smaller. The linker would take its
  // vector<TfLiteTensor> and this one for the same.
  struct Slot : TfLiteTensor {};

  void publish();

  TfLiteContext& context_;
  std::vector<Slot> tensors_;
  std::map<int, std::vector<uint8_t>> persistent_;
};

}  // namespace midge::host
