// Logarithms with the same bits on every chip, which those of the C libraries do not have.
#pragma once

#include <float.h>
#include <stdint.h>

#include "midge/base/memory.h"

namespace midge {

// `x` is at least FLT_MIN. An infinity or a NaN is returned as it is.
//
// With x = 2^e * m, and m between the roots of 1/2 and of 2, ln(m) = 2 * atanh(s) for
// s = (m - 1) / (m + 1). |s| is below 0.172, so five terms of the series leave out less than 1e-9.
inline float natural_log(float x) {
  constexpr int32_t kRootOfHalf = 0x3F3504F3;  // As the bits of a float.
  constexpr int32_t kOctave = 1 << 23;
  constexpr float kLn2 = 0.693147181F;
  if (!(x <= FLT_MAX)) return x;
  const auto bits = load_unaligned<int32_t>(&x);
  const int32_t exponent = (bits - kRootOfHalf) >> 23;
  const int32_t reduced = bits - exponent * kOctave;
  const auto m = load_unaligned<float>(&reduced);
  const float s = (m - 1) / (m + 1);
  const float z = s * s;
  const float series = 2 + z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
  return static_cast<float>(exponent) * kLn2 + s * series;
}

// ln(1 + x) for a finite x >= 0, rounded at each step as by the log1pf() of glibc 2.36.
//
// With 1 + x = 2^k * (1 + f), and 1 + f between the roots of 1/2 and of 2, it is k * ln(2) plus
// 2 * atanh(s) for s = f / (2 + f). `lost` makes up for the rounding of 1 + x.
inline float log_of_one_plus(float x) {
  constexpr int32_t kRootOfHalf = 0x3F3504F7;  // Roughly, as the bits of a float.
  constexpr float kLn2High = 0.69313812256F;   // Its low bits are 0, so its multiples are exact.
  constexpr float kLn2Low = 9.0580006145e-6F;
  constexpr float kSeries[] = {0.14798198640F, 0.15313838422F, 0.18183572590F, 0.22222198546F,
                               0.28571429849F, 0.40000000596F, 0.66666668653F};
  const float sum = 1 + x;
  const auto bits = load_unaligned<int32_t>(&sum);
  const int32_t exponent = (bits - kRootOfHalf) >> 23;
  const int32_t reduced = bits - exponent * (1 << 23);
  const float f = x < 0.41421387F ? x : load_unaligned<float>(&reduced) - 1;

  const float half_square = 0.5F * f * f;
  const float s = f / (2 + f);
  float series = 0;
  for (const float term : kSeries) series = s * s * (term + series);
  const float tail = s * (half_square + series);
  if (exponent == 0) return f - (half_square - tail);

  const auto k = static_cast<float>(exponent);
  const float lost = (sum >= 2 ? 1 - (sum - x) : x - (sum - 1)) / sum;
  return k * kLn2High - ((half_square - (tail + (k * kLn2Low + lost))) - f);
}

}  // namespace midge
