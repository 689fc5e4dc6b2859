// Elementary functions in 32-bit fixed point. Qm is a number with m integer bits and 31 - m bits of
// fraction, so the product of a Qm and a Qn by multiply_q31() is a Q(m + n).
//
// Quantised results depend on every rounding here, so each function takes the steps, and has the
// constants, of its counterpart in TFLM's reference kernels.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/multiplier.h"

namespace midge {

// `value` is not 0.
inline int32_t leading_zeros(uint32_t value) {
#if defined(__GNUC__)
  return __builtin_clzl(value) - static_cast<int32_t>(8 * sizeof(long) - 32);
#else
  int32_t count = 0;
  for (; value < uint32_t{1} << 31; value *= 2) ++count;
  return count;
#endif
}

// `bits` is in [0, 30].
constexpr int32_t shift_left_saturating(int32_t value, int32_t bits) {
  const int32_t most = INT32_MAX >> bits;
  if (value > most) return INT32_MAX;
  return value < -most ? INT32_MIN : value * (int32_t{1} << bits);
}

// e^x in Q0, for x <= 0 with kIntegerBits of at most 5.
template <int kIntegerBits>
int32_t exp_of_negative(int32_t x) {
  constexpr int32_t kQuarter = int32_t{1} << (29 - kIntegerBits);
  constexpr int32_t kThird = 715827883;
  constexpr int32_t kExpOfMinusEighth = 1895147668;
  // e^(-1/4), e^(-1/2), ..., e^-16.
  static constexpr int32_t kFactors[] = {1672461947, 1302514674, 790015084, 290630308,
                                         39332535,   720401,     242};
  if (x == 0) return INT32_MAX;

  // x is d - 1/8 less some whole quarters, with |d| <= 1/8. Four terms of Taylor's series give e^d.
  const int32_t d = ((x & (kQuarter - 1)) - kQuarter / 2) * (1 << kIntegerBits);
  const int32_t d2 = multiply_q31(d, d);
  const int32_t d3 = multiply_q31(d2, d);
  const int32_t d4 = multiply_q31(d2, d2);
  const int32_t tail = multiply_q31(shift_right_rounding(d4, 2) + d3, kThird) + d2;
  const int32_t series = d + shift_right_rounding(tail, 1);
  int32_t result = kExpOfMinusEighth + multiply_q31(kExpOfMinusEighth, series);

  const int32_t* factor = kFactors;
  for (int32_t quarters = ~x / kQuarter; quarters != 0; quarters >>= 1, ++factor) {
    if ((quarters & 1) != 0) result = multiply_q31(result, *factor);
  }
  return result;
}

// 2 / (1 + x) in Q2, for x >= 0 in Q0, by Newton's method from the line 48/17 - 32/17 * half.
inline int32_t two_over_one_plus(int32_t x) {
  constexpr int32_t kOne = int32_t{1} << 29;
  const int32_t half = x / 2 + (int32_t{1} << 30);
  int32_t estimate = 1515870810 + multiply_q31(half, -1010580540);
  for (int round = 0; round < 3; ++round) {
    estimate += 4 * multiply_q31(estimate, kOne - multiply_q31(half, estimate));
  }
  return estimate;
}

// 1 / (1 + x) in Q0, for x >= 0 in Q0.
inline int32_t one_over_one_plus(int32_t x) {
  return shift_left_saturating(two_over_one_plus(x), 1);
}

// 1 / x is mantissa / 2^(31 + exponent).
struct Reciprocal {
  int32_t mantissa;
  int32_t exponent;
};

// For an integer above 0.
inline Reciprocal reciprocal(uint32_t x) {
  const int32_t zeros = leading_zeros(x);
  return {one_over_one_plus(static_cast<int32_t>(x << zeros & INT32_MAX)), 31 - zeros};
}

}  // namespace midge
