// Sums, means and the place of the largest byte, over one run of axes.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/isa.h"
#include "midge/kernels/reduce/reducers.h"

namespace midge::simd {

// Op adds plain values to a 32-bit Partial.
template <class Target, class Op>
struct VectorSum : ReduceKernel<Op> {
  using Params = typename ReduceKernel<Op>::Params;
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p) {
    const Reduction& s = p.shape;
    return s.is_simple() && (s.width() == 1 ? s.length() >= Target::kLanes : s.width() >= 4);
  }
  static void run(const Params& p, const typename Op::Input* input, typename Op::Output* output) {
    add_up(Target(), p.shape, p.op, input, output);
  }
};

// Op is an IndexOfExtreme of bytes.
template <class Target, class Op>
struct VectorIndexOfExtreme : ReduceKernel<Op> {
  using Params = typename ReduceKernel<Op>::Params;
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p) {
    const Reduction& s = p.shape;
    return s.is_simple() && s.width() == 1 && s.length() >= Target::kLanes &&
           s.length() <= UINT16_MAX;
  }
  static void run(const Params& p, const typename Op::Input* input, typename Op::Output* output) {
    find_extremes(Target(), p.shape, p.op.largest, input, output);
  }
};

MIDGE_HEADER_OF(VectorSum, VectorIndexOfExtreme)

}  // namespace midge::simd
