// Element-wise float layers in plain C++.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/core/unroll.h"
#include "midge/kernels/drivers/float_limits.h"
#include "midge/kernels/elementwise/activations.h"
#include "midge/kernels/elementwise/arithmetic.h"
#include "midge/kernels/math/exponential.h"

namespace midge::scalar {

// Add or Multiply. Most layers have no activation, whose comparisons are over half of the work.
template <class Op>
struct FloatArithmetic : BinaryKernel<Op> {
  using Params = typename BinaryKernel<Op>::Params;
  static constexpr Isa kIsa = Isa::kScalar;

  static bool accepts(const Params& /*p*/) { return true; }

  static Work work(const Params& p) {
    Work counts = BinaryKernel<Op>::work(p);
    const drivers::FloatLimits limits(p.op.clamp);
    return counts.with(Work::kComparisons, counts.amounts[Work::kOutputs] * limits.count());
  }

  static void run(const Params& p, const float* a, const float* b, float* output) {
    const drivers::FloatLimits limits(p.op.clamp);
    const int32_t a_step = p.shape.step(0);
    const int32_t b_step = p.shape.step(1);
    FloatArithmetic::for_each_row(p, a, b, output, [&](const float* x, const float* y, float* row) {
      const auto next = [&] {
        const float result = Op::unclamped(*x, *y);
        x += a_step;
        y += b_step;
        return result;
      };
      int32_t left = p.shape.row_length();
      for (; left >= 4; left -= 4, row += 4) {
        float results[4] = {next(), next(), next(), next()};
        limits.store(results, row);
      }
      for (; left > 0; --left) *row++ = p.op.clamp(next());
    });
  }
};

// Logistic or Tanh. Unlike sampled_tanh(), these keep their precision however small the result.
template <class Op>
struct FloatCurve : UnaryKernel<Op> {
  using Params = typename UnaryKernel<Op>::Params;
  static constexpr Isa kIsa = Isa::kScalar;

  static bool accepts(const Params& /*p*/) { return true; }

  MIDGE_NOINLINE static void run(const Params& p, const float* input, float* output) {
    for (const float* const end = input + p.count; input != end;) *output++ = at(Op(), *input++);
  }

 private:
  MIDGE_ALWAYS_INLINE static float at(Logistic /*op*/, float x) {
    const float e = SplitExponential(-fabsf(x)).value();
    return (signbit(x) ? e : 1) / (1 + e);
  }
  MIDGE_ALWAYS_INLINE static float at(Tanh /*op*/, float x) {
    const float e = SplitExponential(-2 * fabsf(x)).less_one();
    return copysignf(e / (2 + e), x);
  }
};

MIDGE_HEADER_OF(FloatArithmetic, FloatCurve)

}  // namespace midge::scalar
