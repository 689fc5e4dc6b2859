// For kernels and delegates.
#pragma once

#include <cstddef>
#include <vector>

#include "tensorflow/lite/core/c/common.h"

namespace tflite {

constexpr int kDefaultTensorAlignment = 64;  // Of a custom allocation.

// For a range-based loop over an array, which must outlive it.
class TfLiteIntArrayView {
 public:
  using const_iterator = const int*;

  explicit TfLiteIntArrayView(const TfLiteIntArray* array) : array_(array) {}

  const int* begin() const { return array_->data; }
  const int* end() const { return array_->data + array_->size; }
  size_t size() const { return static_cast<size_t>(array_->size); }
  int operator[](size_t index) const { return array_->data[index]; }

 private:
  const TfLiteIntArray* array_;
};

// The caller frees what these two give.
TfLiteIntArray* ConvertArrayToTfLiteIntArray(int size, const int* values);
inline TfLiteIntArray* ConvertVectorToTfLiteIntArray(const std::vector<int>& values) {
  return ConvertArrayToTfLiteIntArray(static_cast<int>(values.size()), values.data());
}

inline bool EqualArrayAndTfLiteIntArray(const TfLiteIntArray* array, int size, const int* values) {
  return TfLiteIntArrayEqualsArray(array, size, values) != 0;
}

// Fails for a type whose elements have no fixed size.
TfLiteStatus GetSizeOfType(TfLiteContext* context, TfLiteType type, size_t* bytes);

}  // namespace tflite
