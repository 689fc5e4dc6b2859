// The inner loop of drivers/packed_dense.h in plain C++.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/header_of.h"
#include "midge/kernels/drivers/hints.h"

namespace midge::scalar {

template <int kWidth>
struct DenseBlock {
  static constexpr int32_t kChannels = kWidth;
  static constexpr int32_t kWeightOffset = 0;

  MIDGE_NOINLINE static void multiply(const int8_t* input, const int8_t* weights, int32_t depth,
                                      int32_t* sums) {
    uint32_t partials[kWidth];
    MIDGE_UNROLL
    for (int c = 0; c < kWidth; ++c) partials[c] = 0;
    const int8_t* const end = input + depth;
    if (depth % 2 != 0) step<1>(input, weights, partials);
    while (input != end) step<2>(input, weights, partials);
    MIDGE_UNROLL
    for (int c = 0; c < kWidth; ++c) sums[c] = static_cast<int32_t>(partials[c]);
  }

 private:
  template <int kCount>
  MIDGE_ALWAYS_INLINE static void step(const int8_t*& input, const int8_t*& weights,
                                       uint32_t (&partials)[kWidth]) {
    MIDGE_UNROLL
    for (int k = 0; k < kCount; ++k) {
      const int32_t value = input[k];
      MIDGE_UNROLL
      for (int c = 0; c < kWidth; ++c)
        drivers::accumulate<uint32_t>(partials[c], value * weights[k * kWidth + c]);
    }
    input += kCount;
    weights += kCount * kWidth;
  }
};

MIDGE_HEADER_OF(DenseBlock)

}  // namespace midge::scalar
