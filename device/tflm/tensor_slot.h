#pragma once

#include <stddef.h>

#include "midge/base/limits.h"
#include "midge/model/model.h"
#include "midge/tensor.h"
#include "tensorflow/lite/core/c/common.h"

namespace midge::tflm {

TfLiteType tflite_type(Type type);
size_t bytes_of(const TfLiteEvalTensor& tensor);

// Fills in what the file says, without data. `dims` has room for the stored shape, up to kMaxRank.
// `quantization` is null, or has Footprint::quantization() bytes.
void describe(TfLiteTensor& tensor, StoredTensor stored, void* dims, void* quantization);

// Takes the shape and the data of a loaded tensor. The dimensions must have room for them.
void point_at(TfLiteTensor& tensor, const Tensor& loaded);

// After point_at() and an invocation: cuts a bounded tensor's shape and bytes to its true rows.
void take_rows(TfLiteTensor& tensor, const Tensor& loaded);

// One tensor in both of TFLM's forms, which share their dimensions. It cannot be moved.
struct TensorSlot {
  TfLiteTensor full;
  TfLiteEvalTensor eval;
  int dims[1 + kMaxRank];  // As a TfLiteIntArray.

  void describe(StoredTensor stored, void* quantization) {
    tflm::describe(full, stored, dims, quantization);
    eval = {full.data, full.dims, full.type};
  }
  void set_data(const void* data) { full.data.data = eval.data.data = const_cast<void*>(data); }
};

}  // namespace midge::tflm
