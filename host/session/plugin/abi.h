// LiteRT's structs, as the host handles them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include "midge/types/span.h"
#include "session/plugin/registration.h"
#include "tensorflow/lite/core/c/common.h"

namespace midge::host::abi {

static_assert(sizeof(void*) != 8 ||
                  (sizeof(TfLiteTensor) == 112 && offsetof(TfLiteTensor, buffer_handle) == 72 &&
                   sizeof(TfLiteNode) == 80 && sizeof(TfLiteRegistration_V1) == 64 &&
                   sizeof(TfLiteRegistration) == 88 && sizeof(TfLiteDelegate) == 56 &&
                   sizeof(TfLiteContext) == 200),
              "plugins index and copy these");

constexpr int32_t kDelegateCode = 51;  // The builtin operator that stands for a partition.

// Vector code reads a little past the end of a tensor, and LiteRT allows for that.
constexpr size_t kOverreadBytes = 16;

inline Span<const int> values_of(const TfLiteIntArray* array) {
  return {array->data, static_cast<size_t>(array->size)};
}

inline std::vector<int> vector_of(const TfLiteIntArray* array) {
  return {array->data, array->data + array->size};
}

template <class Dims>
bool has_shape(const TfLiteTensor& tensor, const Dims& dims) {
  const Span<const int> own = values_of(tensor.dims);
  return std::equal(dims.begin(), dims.end(), own.begin(), own.end());
}

// What crosses to a plugin comes from malloc(), since either side may free it.
inline void* reallocate(void* memory, size_t bytes) {
  void* moved = std::realloc(memory, bytes);
  if (moved == nullptr) throw std::bad_alloc();
  return moved;
}

// From anything with size() and operator[].
template <class Array, class Values>
Array* new_array(const Values& values) {
  const auto count = static_cast<int>(values.size());
  auto* array = static_cast<Array*>(reallocate(nullptr, sizeof(Array) + count * sizeof(int)));
  static_assert(sizeof array->data[0] == sizeof(int));
  array->size = count;
  for (int i = 0; i < count; ++i) array->data[i] = values[i];
  return array;
}

template <class Values>
TfLiteIntArray* new_ints(const Values& values) {
  return new_array<TfLiteIntArray>(values);
}

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
using OwnedInts = std::unique_ptr<TfLiteIntArray, Free>;

// Whether the tensor's data comes from malloc().
inline bool owns_data(const TfLiteTensor& tensor) {
  return tensor.allocation_type == kTfLiteDynamic || tensor.allocation_type == kTfLitePersistentRo;
}

inline void free_quantization(TfLiteQuantization& quantization) {
  auto* affine = static_cast<TfLiteAffineQuantization*>(quantization.params);
  if (quantization.type == kTfLiteAffineQuantization && affine != nullptr) {
    std::free(affine->scale);
    std::free(affine->zero_point);
    std::free(affine);
  }
  quantization = {};
}

// Frees all that the tensor points to.
inline void free_parts(TfLiteTensor& tensor) {
  if (owns_data(tensor)) std::free(tensor.data.data);
  std::free(tensor.dims);
  std::free(const_cast<TfLiteIntArray*>(tensor.dims_signature));
  free_quantization(tensor.quantization);
  tensor.data.data = nullptr;
  tensor.dims = nullptr;
  tensor.dims_signature = nullptr;
}

}  // namespace midge::host::abi
