#pragma once

#include <stdint.h>

#include "tensorflow/lite/kernels/internal/compatibility.h"

namespace tflite {

// A copy of up to eight dimensions.
class RuntimeShape {
 public:
  RuntimeShape() = default;
  template <class Integer>
  RuntimeShape(int count, const Integer* dims) : count_(count) {
    TFLITE_CHECK(count >= 0 && count <= kCapacity);
    for (int axis = 0; axis < count; ++axis) dims_[axis] = dims[axis];
  }

  int32_t DimensionsCount() const { return count_; }
  int32_t Dims(int axis) const { return dims_[axis]; }
  const int32_t* DimsData() const { return dims_; }
  int FlatSize() const {
    int product = 1;
    for (int axis = 0; axis < count_; ++axis) product *= dims_[axis];
    return product;
  }

 private:
  static constexpr int kCapacity = 8;

  int32_t count_ = 0;
  int32_t dims_[kCapacity] = {};
};

inline int MatchingFlatSize(const RuntimeShape& a, const RuntimeShape& b) {
  TFLITE_DCHECK_EQ(a.FlatSize(), b.FlatSize());
  return a.FlatSize();
}

}  // namespace tflite
