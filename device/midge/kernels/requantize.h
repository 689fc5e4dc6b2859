// The last stage of quantised arithmetic: from a 32-bit result to the output's type.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/clamp.h"
#include "midge/kernels/kernel.h"
#include "midge/kernels/multiplier.h"

namespace midge {

// Equals rescale(), except where a factor above 1 takes the value past 32 bits. There TFLM's result
// wraps around, and this one stays large and keeps its sign.
constexpr int32_t rescale_saturating(int32_t value, Multiplier by) {
  const int32_t most = INT32_MAX >> greater<int32_t>(by.shift, 0);
  return rescale(clamp<int32_t>(value, ~most, most), by);
}

// clamp(value * multiplier + zero).
template <class T>
struct Requantize {
  Multiplier multiplier;
  int32_t zero;
  Clamp<T> clamp;
  MIDGE_FIELDS(multiplier, zero, clamp)

  constexpr T operator()(int32_t value) const {
    const int32_t scaled = rescale_saturating(value, multiplier);
    return static_cast<T>(midge::clamp(scaled, clamp.min - zero, clamp.max - zero) + zero);
  }
};

}  // namespace midge
