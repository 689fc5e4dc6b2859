// A function from int16 to int16 as 512 straight pieces.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/kernel.h"

namespace midge {
namespace detail {

// roundf(), for constant expressions.
constexpr float rounded(float value) {
  constexpr float kAlwaysWhole = 8388608;
  if (!(value > -kAlwaysWhole && value < kAlwaysWhole)) return value;
  const float nudged = value + (value < 0 ? -kBelowHalf : kBelowHalf);
  return static_cast<float>(static_cast<int32_t>(nudged));
}

}  // namespace detail

class Curve {
 public:
  static constexpr int32_t kPieces = 512;
  static constexpr int32_t kKnots = kPieces + 1;

  static constexpr int16_t at(const int16_t* knots, int16_t x) {
    const int16_t* knot = knots + (kPieces / 2 + (x >> 7));
    return static_cast<int16_t>(knot[0] + (((knot[1] - knot[0]) * (x & 127) + 64) >> 7));
  }

  // Follows a function of real values; the output's zero point is 0. Each knot is moved by half the
  // error in the middle of its piece. The order of the float operations is that of LiteRT's tables.
  template <class Function>
  static constexpr void fit(int16_t* knots, float input_scale, int32_t input_zero,
                            float output_scale, Function function) {
    using detail::rounded;
    const float first = input_scale * static_cast<float>(INT16_MIN - input_zero);
    const float last = input_scale * static_cast<float>(INT16_MAX - input_zero);
    const float width = (last - first) / kPieces;
    const float steps = 65536 / (output_scale * INT16_MAX - output_scale * INT16_MIN);

    float left = in_steps(function(first), steps);
    for (int32_t i = 0; i < kPieces; ++i) {
      const float start = first + static_cast<float>(i) * width;
      const float middle = in_steps(function(start + width / 2), steps);
      const float right = in_steps(function(first + static_cast<float>(i + 1) * width), steps);
      const float error = rounded((right + rounded(left)) / 2) - rounded(middle);
      knots[i] = truncate_saturating<int16_t>(rounded(left) - rounded(error / 2));
      left = right;
    }
    knots[kPieces] = truncate_saturating<int16_t>(rounded(in_steps(function(last), steps)));
  }

 private:
  // Finite, so that the error between two values that overflow is not NaN.
  static constexpr float in_steps(float real, float steps) {
    return clamp(real * steps, -1e30F, 1e30F);
  }
};

struct Lookup16 {
  using Params = CountParams;

  static int32_t output_lead(const Params& /*p*/, int operand) {
    return operand == 0 ? 0 : kNoOverlap;
  }

  static void run(const Params& p, const int16_t* input, const int16_t* knots, int16_t* output) {
    for (int32_t i = 0; i < p.count; ++i) output[i] = Curve::at(knots, input[i]);
  }
};

MIDGE_HEADER_OF(Lookup16)

}  // namespace midge
