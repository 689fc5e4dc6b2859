// The logistic function and tanh, with the steps of fixed_point.h but in 16 bits throughout, as in
// LiteRT's integer LSTM. Here Qm has m integer bits and 15 - m bits of fraction.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/math/multiplier.h"

namespace midge {
namespace detail {

constexpr int32_t times_q15(int32_t a, int32_t b) { return (a * b + (1 << 14)) >> 15; }

// e^x in Q0, for x < 0 with 1 to 7 integer bits.
inline int32_t exp_16_bit(int32_t x, int32_t integer_bits) {
  constexpr int32_t kThird = 10923;
  constexpr int32_t kExpOfMinusEighth = 28918;
  // e^(-1/4), e^(-1/2), ..., e^-8. Anything smaller rounds to 0.
  static constexpr int16_t kFactors[] = {25520, 19875, 12055, 4435, 600, 11};
  const int32_t quarter_bits = 13 - integer_bits;
  const int32_t quarter = 1 << quarter_bits;
  int32_t quarters = ~x >> quarter_bits;
  if (quarters >= 64) return 0;

  const int32_t d = ((x & (quarter - 1)) - quarter / 2) * (1 << integer_bits);
  const int32_t d2 = times_q15(d, d);
  const int32_t higher = shift_right_rounding(times_q15(d2, d2), 2) + times_q15(d2, d);
  const int32_t series = d + shift_right_rounding(times_q15(higher, kThird) + d2, 1);
  int32_t result = saturate<int16_t>(kExpOfMinusEighth + times_q15(kExpOfMinusEighth, series));
  for (const int16_t* factor = kFactors; quarters != 0; quarters >>= 1, ++factor) {
    if ((quarters & 1) != 0) result = times_q15(result, *factor);
  }
  return result;
}

constexpr int32_t kOneInQ2 = 1 << 13;

// 2 / (1 + e^-|x|) in Q2, for x other than 0.
inline int32_t twice_logistic_16_bit(int32_t x, int32_t integer_bits) {
  const int32_t half = exp_16_bit(x < 0 ? x : -x, integer_bits) / 2 + (1 << 14);
  int32_t estimate = 23130 + times_q15(half, -15420);
  for (int round = 0; round < 3; ++round) {
    estimate += 4 * times_q15(estimate, kOneInQ2 - times_q15(half, estimate));
  }
  return estimate;
}

}  // namespace detail

// From Q3 to Q0.
inline int16_t logistic_16_bit(int16_t x) {
  if (x == 0) return 1 << 14;
  const auto upper = saturate<int16_t>(2 * detail::twice_logistic_16_bit(x, 3));
  return x > 0 ? upper : static_cast<int16_t>(INT16_MAX - upper);
}

// From 0 to 6 integer bits to Q0. tanh(x) is 2 * logistic(2 * x) - 1.
inline int16_t tanh_16_bit(int16_t x, int32_t integer_bits) {
  if (x == 0) return 0;
  const int32_t twice = detail::twice_logistic_16_bit(x, integer_bits + 1);
  const auto size = saturate<int16_t>(4 * (twice - detail::kOneInQ2));
  return x > 0 ? size : static_cast<int16_t>(-size);
}

}  // namespace midge
