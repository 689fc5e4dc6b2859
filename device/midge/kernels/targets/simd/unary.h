// Activations of floats, softmax, and conversion between floats and bytes.
//
// The exponential is a polynomial, so Logistic, Tanh, Elu and softmax differ from the C library's
// by a few units in the last place, and results below 2^-125 become 0. The two Gelus differ by a
// few units in the last place of their input. The others are exact.
#pragma once

#include "midge/kernels/core/isa.h"
#include "midge/kernels/elementwise/activations.h"
#include "midge/kernels/elementwise/quantize.h"
#include "midge/kernels/math/exponential.h"
#include "midge/kernels/reduce/softmax.h"

namespace midge::simd {

template <class Target, class Op>
struct VectorUnary : UnaryKernel<Op> {
  using Base = UnaryKernel<Op>;
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const typename Base::Params& p) { return p.count >= 4; }
  static void run(const typename Base::Params& p, const typename Base::Input* input,
                  typename Base::Output* output) {
    map_elements(Target(), p.op, p.count, input, output);
  }
};

template <class Target>
struct VectorSoftmax : SoftmaxFloat {
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p) { return p.depth >= Target::kLanes; }
  static void run(const Params& p, const float* input, float* output) {
    softmax_rows(Target(), p, input, output);
  }

  static Division division(const Params& p) { return {p.rows, int64_t{2} * p.rows * p.depth}; }
  template <class Kernel>
  static void run_part(const Params& p, Part rows, const float* input, float* output) {
    const int32_t first = rows.first * p.depth;
    Kernel::run({rows.count, p.depth, p.beta}, input + first, output + first);
  }
};

MIDGE_HEADER_OF(VectorUnary, VectorSoftmax)

}  // namespace midge::simd
