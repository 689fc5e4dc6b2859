#pragma once

#include "midge_tflm/standard_library.h"
#include "tensorflow/lite/core/c/common.h"
#include "tensorflow/lite/kernels/internal/runtime_shape.h"

namespace tflite {

template <class T>
T* GetTensorData(TfLiteTensor* tensor) {
  return tensor != nullptr ? static_cast<T*>(tensor->data.data) : nullptr;
}

template <class T>
const T* GetTensorData(const TfLiteTensor* tensor) {
  return tensor != nullptr ? static_cast<const T*>(tensor->data.data) : nullptr;
}

inline RuntimeShape GetTensorShape(const TfLiteTensor* tensor) {
  return tensor != nullptr ? RuntimeShape(tensor->dims->size, tensor->dims->data) : RuntimeShape();
}

}  // namespace tflite
