#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/limits.h"
#include "midge/base/numeric.h"

namespace midge {

// Up to kMaxRank numbers: a tensor's dimensions, or one value for each of its axes.
class Shape {
 public:
  Shape() = default;
  template <class... Dim>
  static Shape of(Dim... dims) {
    Shape shape;
    (shape.append(dims), ...);
    return shape;
  }

  int rank() const { return rank_; }
  int32_t operator[](int axis) const { return dims_[axis]; }
  int32_t& operator[](int axis) { return dims_[axis]; }
  const int32_t* begin() const { return dims_; }
  const int32_t* end() const { return dims_ + rank_; }

  // Too many dimensions, or one that does not fit, make a shape that Node::define() refuses.
  template <class Integer>
  void append(Integer dim) {
    append_32(saturate<int32_t>(static_cast<int64_t>(dim)));
  }
  bool is_too_deep() const { return too_deep_; }

  // The product over the axes in [begin, end). For a tensor's shape it cannot overflow.
  int32_t product(int begin, int end) const {
    int32_t result = 1;
    for (int axis = begin; axis < end; ++axis) result *= dims_[axis];
    return result;
  }

  bool operator==(const Shape& other) const {
    if (rank_ != other.rank_) return false;
    for (int axis = 0; axis < rank_; ++axis) {
      if (dims_[axis] != other.dims_[axis]) return false;
    }
    return true;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  MIDGE_NOINLINE void append_32(int32_t dim) {
    if (rank_ == kMaxRank) {
      too_deep_ = true;
    } else {
      dims_[rank_++] = dim;
    }
  }

  int32_t dims_[kMaxRank] = {};
  uint8_t rank_ = 0;
  bool too_deep_ = false;
};

}  // namespace midge
