#pragma once

#include "tensorflow/lite/core/c/common.h"

namespace tflite {

template <class T>
T* GetTensorData(TfLiteTensor* tensor) {
  return tensor != nullptr ? static_cast<T*>(tensor->data.data) : nullptr;
}

template <class T>
const T* GetTensorData(const TfLiteTensor* tensor) {
  return tensor != nullptr ? static_cast<const T*>(tensor->data.data) : nullptr;
}

}  // namespace tflite
