// A logarithm with the same bits on every chip, which the C libraries' logf() does not have.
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

}  // namespace midge
