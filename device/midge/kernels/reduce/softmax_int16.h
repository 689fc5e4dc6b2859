// SOFTMAX over each row of an int16 matrix.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/elementwise/curve.h"
#include "midge/kernels/math/fixed_point.h"
#include "midge/kernels/math/requantize.h"
#include "midge/kernels/reduce/softmax.h"

namespace midge {
namespace detail {

// The C++ compiler works these out, so they take no RAM and do not depend on a chip's C library.
struct SoftmaxCurves {
  int16_t exponential[Curve::kKnots] = {};  // e^x over [-10, 0].
  int16_t reciprocal[Curve::kKnots] = {};   // 1 / (1 + x) over [0, 1].

  constexpr SoftmaxCurves() {
    Curve::fit(exponential, 10.0F / 65535, INT16_MAX, 2.0F / 65535, &exp_of);
    Curve::fit(reciprocal, 1.0F / 65535, INT16_MIN, 2.0F / 65535, &reciprocal_of);
  }

  static constexpr float exp_of(float x) {
    double power = 1;
    for (int term = 8; term > 0; --term) power = 1 + power * x / (256 * term);
    for (int squaring = 0; squaring < 8; ++squaring) power *= power;
    return static_cast<float>(power);
  }
  static constexpr float reciprocal_of(float x) { return 1 / (1 + x); }
};

}  // namespace detail

// The output has 15 bits of fraction. `depth` is at least 1.
struct Softmax16 {
  static constexpr double kCurveStep = 10.0 / 65535;

  struct Params {
    int32_t rows;
    int32_t depth;
    Multiplier to_curve;  // beta * scale / kCurveStep.
    MIDGE_FIELDS(rows, depth, to_curve)
  };

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }

  static Division division(const Params& p) { return {p.rows, int64_t{20} * p.rows * p.depth}; }
  template <class Kernel>
  static void run_part(const Params& p, Part rows, const int16_t* input, int16_t* output) {
    const int32_t first = rows.first * p.depth;
    Kernel::run({rows.count, p.depth, p.to_curve}, input + first, output + first);
  }

  static void run(const Params& p, const int16_t* input, int16_t* output) {
    static constexpr detail::SoftmaxCurves kCurves;
    for (int32_t row = 0; row < p.rows; ++row, input += p.depth, output += p.depth) {
      const int16_t largest = largest_of(input, p.depth);
      uint64_t sum = 0;
      for (int32_t i = 0; i < p.depth; ++i) {
        const int32_t exponent = rescale_saturating(input[i] - largest, p.to_curve);
        output[i] = Curve::at(kCurves.exponential, saturate<int16_t>(exponent + INT16_MAX));
        sum += output[i];
      }

      // The sum is 2^bits * (1 + x), and the curve takes x with 16 bits of fraction, less 1/2.
      int32_t bits = 30;
      for (; sum > INT32_MAX; sum /= 2) ++bits;
      const int32_t spare = headroom(static_cast<int32_t>(sum));
      bits -= spare;
      const auto one_plus_x = static_cast<int32_t>(((sum << spare) + (1 << 13)) >> 14);
      const int32_t share =
          Curve::at(kCurves.reciprocal, saturate<int16_t>(one_plus_x - (3 << 15)));
      const int32_t below_half = lesser<int32_t>(bits - 1, 31);
      for (int32_t i = 0; i < p.depth; ++i) {
        output[i] = saturate<int16_t>((((output[i] * share) >> below_half) + 1) >> 1);
      }
    }
  }
};

MIDGE_HEADER_OF(Softmax16)

}  // namespace midge
