// Sums, differences and products of two tensors.
#pragma once

#include "midge/kernels/arithmetic.h"
#include "midge/kernels/isa.h"

namespace midge::simd {

template <class Target, class Op>
struct VectorBinary : BinaryKernel<Op> {
  using Params = typename BinaryKernel<Op>::Params;
  using T = typename Op::Input;
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p) {
    // Scale does not saturate a shift to the left, as Requantize does.
    if constexpr (!kIsFloat<T>) {
      if (p.op.output.multiplier.shift > 0) return false;
    }
    return p.shape.is_flat() || p.shape.row_length() >= 4;
  }

  static void run(const Params& p, const T* a, const T* b, T* output) {
    combine(Target(), p.shape, p.op, a, b, output);
  }
};

}  // namespace midge::simd
