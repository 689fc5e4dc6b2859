// Arithmetic on shapes. The load nearly always runs these itself.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/limits.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/indices.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// The shape to which two shapes broadcast.
template <class T>
struct BroadcastShapes {
  struct Params {
    int32_t a_rank;
    int32_t b_rank;
    MIDGE_FIELDS(a_rank, b_rank)
  };
  static Outcome run(const Params& p, const T* a, const T* b, T* output) {
    const int32_t rank = greater(p.a_rank, p.b_rank);
    for (int32_t back = 1; back <= rank; ++back) {
      const T a_dim = back <= p.a_rank ? a[p.a_rank - back] : 1;
      const T b_dim = back <= p.b_rank ? b[p.b_rank - back] : 1;
      if (a_dim != b_dim && a_dim != 1 && b_dim != 1) return Outcome::kOutsideDomain;
      output[rank - back] = a_dim == 1 ? b_dim : a_dim;
    }
    return Outcome::kDone;
  }
};

// Checks a shape that came from data against the one that was planned for. One size may be -1.
struct ExpectShape {
  struct Params {
    int32_t dims[kMaxRank];
    uint8_t rank;
    uint8_t index_bytes;
    MIDGE_FIELDS(dims, rank, index_bytes)
  };
  static Outcome run(const Params& p, const void* shape) {
    int open_axes = 0;
    for (int axis = 0; axis < p.rank; ++axis) {
      const int32_t dim = read_index(shape, p.index_bytes, axis);
      if (dim == -1 ? ++open_axes > 1 : dim != p.dims[axis]) return Outcome::kShapeMismatch;
    }
    return Outcome::kDone;
  }
};

template <class T>
struct Range {
  using Params = CountParams;

  // How many values there are, up to INT32_MAX, or -1 if `delta` never leads to `limit`.
  static int32_t count_of(T start, T limit, T delta) {
    if (!(delta > 0 && start <= limit) && !(delta < 0 && start >= limit)) return -1;
    // Unsigned for integers, whose distance may not fit T.
    auto distance = static_cast<Wrapping<T>>(limit) - static_cast<Wrapping<T>>(start);
    auto step = static_cast<Wrapping<T>>(delta);
    if (delta < 0) {
      distance = 0 - distance;
      step = 0 - step;
    }
    if constexpr (kIsFloat<T>) {
      return truncate_saturating<int32_t>(ceilf(distance / step));
    } else {
      return static_cast<int32_t>(lesser<Wrapping<T>>(divide_up(distance, step), INT32_MAX));
    }
  }

  static Outcome run(const Params& p, const T* start, const T* limit, const T* delta, T* output) {
    if (count_of(*start, *limit, *delta) != p.count) return Outcome::kShapeMismatch;
    T value = *start;
    for (int32_t i = 0; i < p.count; ++i, value = wrapping_add(value, *delta)) output[i] = value;
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(BroadcastShapes, ExpectShape, Range)

}  // namespace midge
