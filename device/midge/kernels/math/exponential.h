// e^x of a float that is not positive, within an ulp or two and without the C library.
//
// With n the nearest whole number to x / ln(2), and r what that leaves of x, e^x is 2^n * e^r.
// |r| <= ln(2) / 2, where seven terms of Taylor's series are within 2^-26.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/memory.h"

namespace midge {

constexpr float kLeastExponent = -87;  // Below it, e^x is not a normal float and counts as 0.
constexpr float kInverseOfLog2 = 1.44269504F;
constexpr float kLog2High = 0.693145752F;  // Its low bits are 0, so that its multiples are exact.
constexpr float kLog2Low = 1.42860677e-6F;

// e^x = power * (1 + rest). Keeping the two apart gives e^x - 1 its precision near 0.
struct SplitExponential {
  float power = 0;
  float rest = 0;

  MIDGE_ALWAYS_INLINE explicit SplitExponential(float x) {
    if (!(x >= kLeastExponent)) {
      if (!(x < 0)) rest = x;  // A NaN stays.
      return;
    }
    const auto n = static_cast<int32_t>(x * kInverseOfLog2 - 0.5F);
    const int32_t bits = (n + 127) * (1 << 23);
    power = load_unaligned<float>(&bits);
    const float r = x - static_cast<float>(n) * kLog2High - static_cast<float>(n) * kLog2Low;
    const float high_terms = 1.0F / 120 + r * (1.0F / 720 + r * (1.0F / 5040));
    rest = r + r * r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + r * high_terms)));
  }

  float value() const { return power + power * rest; }
  float less_one() const { return (power - 1) + power * rest; }
};

}  // namespace midge
