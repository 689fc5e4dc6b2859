// Running sums along one axis.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"
#include "midge/kernels/elementwise/unary.h"
#include "midge/kernels/math/requantize.h"

namespace midge {

// Finishes a sum of int8 values for CUMSUM and ADD_N, which round it with bits of fraction.
struct FinishSum {
  static constexpr int kFractionBits = 19;

  int32_t zero;
  Requantize<int8_t> output;
  MIDGE_FIELDS(zero, output)

  constexpr int8_t operator()(int32_t sum) const {
    return output.wide(int64_t{sum - zero} * (1 << kFractionBits));
  }
};

// An Op as in reduce.h. TFLM starts from minus the zero point, and so is off by that much.
struct RunningSum8 {
  using Input = int8_t;
  using Partial = int32_t;
  using Output = int8_t;
  int32_t zero;
  FinishSum finish;
  MIDGE_FIELDS(zero, finish)

  static constexpr int32_t start() { return 0; }
  constexpr int32_t add(int32_t sum, int8_t value) const { return sum + (value - zero); }
};

// Over a tensor of [outer, length, inner], with an Op as in reduce.h. It does not go through memory
// in order, so its output may not overlap its input.
template <class Op>
struct CumulativeSum {
  struct Params {
    int32_t outer;
    int32_t length;
    int32_t inner;
    bool exclusive;
    bool reverse;
    Op op;
    MIDGE_FIELDS(outer, length, inner, exclusive, reverse, op)
  };

  static void run(const Params& p, const typename Op::Input* input, typename Op::Output* output) {
    for (int32_t slice = 0; slice < p.outer; ++slice) {
      for (int32_t column = 0; column < p.inner; ++column) {
        typename Op::Partial sum = p.op.start();
        for (int32_t k = 0; k < p.length; ++k) {
          const int32_t position = p.reverse ? p.length - 1 - k : k;
          const int32_t at = (slice * p.length + position) * p.inner + column;
          const typename Op::Partial before = sum;
          sum = p.op.add(sum, input[at]);
          output[at] = p.op.finish(p.exclusive ? before : sum);
        }
      }
    }
  }
};

MIDGE_HEADER_OF(FinishSum, RunningSum8, CumulativeSum)

}  // namespace midge
