// Counting a tensor's elements, and converting between real and stored values.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "midge_tflm/standard_library.h"
#include "tensorflow/lite/core/c/common.h"

namespace midge {
namespace tflm {

// The range of an integer type, for firmware that has no <limits>.
template <class T>
struct RangeOf {
  static constexpr bool kIsSigned = static_cast<T>(-1) < static_cast<T>(1);
  static constexpr T kMost = static_cast<T>(UINT64_MAX >> (64 - 8 * sizeof(T) + kIsSigned));
  static constexpr T kLeast = static_cast<T>(~kMost);
};

// A whole number as a T, from `least` up. NaN gives `least`.
template <class T>
T saturated(float whole, T least) {
  if (whole >= static_cast<float>(RangeOf<T>::kMost)) return RangeOf<T>::kMost;
  return whole > static_cast<float>(least) ? static_cast<T>(whole) : least;
}

}  // namespace tflm
}  // namespace midge

namespace tflite {

constexpr int Max(int a, int b) { return a > b ? a : b; }

inline int ElementCount(const TfLiteIntArray& dims) {
  int count = 1;
  for (int axis = 0; axis < dims.size; ++axis) count *= dims.data[axis];
  return count;
}

size_t EvalTensorBytes(const TfLiteEvalTensor* tensor);

// Halves round away from zero, and a value outside the type's range saturates.
template <class T>
T FloatToQuantizedType(float value, float scale, int zero_point) {
  return midge::tflm::saturated<T>(roundf(value / scale) + static_cast<float>(zero_point),
                                   midge::tflm::RangeOf<T>::kLeast);
}

// The same without a zero point. It never gives the type's least value, such as -128.
template <class T>
T FloatToSymmetricQuantizedType(float value, float scale) {
  return midge::tflm::saturated<T>(roundf(value / scale), midge::tflm::RangeOf<T>::kLeast + 1);
}

template <class T>
void Quantize(const float* input, T* output, int count, float scale, int zero_point) {
  for (int i = 0; i < count; ++i) output[i] = FloatToQuantizedType<T>(input[i], scale, zero_point);
}

template <class T>
void SymmetricQuantize(const float* input, T* output, int count, float scale) {
  for (int i = 0; i < count; ++i) output[i] = FloatToSymmetricQuantizedType<T>(input[i], scale);
}

template <class T>
void Dequantize(const T* input, int count, float scale, int zero_point, float* output) {
  for (int i = 0; i < count; ++i) output[i] = static_cast<float>(input[i] - zero_point) * scale;
}

}  // namespace tflite
