// The end of quantised arithmetic: from a 32-bit result to the output's type.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/clamp.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/math/multiplier.h"

namespace midge {

// Equals rescale(), except where a factor above 1 takes the value past 32 bits. There TFLM's result
// wraps around, and this one stays large and keeps its sign.
constexpr int32_t rescale_saturating(int32_t value, Multiplier by) {
  const int32_t most = INT32_MAX >> greater<int32_t>(by.shift, 0);
  return rescale(clamp<int32_t>(value, ~most, most), by);
}

// `by` times 2^bits, held to the range of a Multiplier.
constexpr Multiplier shifted(Multiplier by, int32_t bits) {
  const int32_t shift = by.shift + bits;
  return shift < -31 ? Multiplier{0, 0} : Multiplier{by.mantissa, lesser<int32_t>(shift, 30)};
}

// clamp(value * multiplier + zero), for a T of 8 or 16 bits.
template <class T>
struct Requantize {
  Multiplier multiplier;
  int32_t zero;
  Clamp<T> clamp;
  MIDGE_FIELDS(multiplier, zero, clamp)

  constexpr T operator()(int32_t value) const {
    return store(rescale_saturating(value, multiplier));
  }

  // For a sum that may pass 32 bits. TFLM's then wraps around; this gives up its lowest bits.
  constexpr T wide(int64_t value) const {
    int32_t dropped = 0;
    for (; value != static_cast<int32_t>(value); value /= 2) ++dropped;
    return store(rescale_saturating(static_cast<int32_t>(value), shifted(multiplier, dropped)));
  }

  // For a value that is already in steps of the output.
  constexpr T store(int32_t scaled) const {
    return static_cast<T>(midge::clamp(scaled, clamp.min - zero, clamp.max - zero) + zero);
  }
};

}  // namespace midge
