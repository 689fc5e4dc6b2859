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
    return (p.shape.is_flat() || p.shape.row_length() >= 4) && suits(p.op);
  }

  static void run(const Params& p, const T* a, const T* b, T* output) {
    combine(Target(), p.shape, p.op, a, b, output);
  }

 private:
  // Scale does not saturate a shift to the left, as Requantize does.
  static bool suits(const Requantize<T>& to) {
    return to.multiplier.shift <= 0 && (sizeof(T) == 1 || to.zero == 0);
  }
  template <int kSign>
  static bool suits(const QuantizedAdd<T, kSign>& op) {
    return suits(op.output) && (sizeof(T) == 1 || (op.a.zero == 0 && op.b.zero == 0));
  }
  static bool suits(const QuantizedMultiply<T>& op) { return suits(op.output); }
  template <class FloatOp>
  static bool suits(const FloatOp& /*op*/) {
    return true;
  }
};

}  // namespace midge::simd
