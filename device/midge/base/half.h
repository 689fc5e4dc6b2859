// IEEE 754 half precision, as its 16 bits.
#pragma once

#include <stdint.h>

#include "midge/base/memory.h"

namespace midge {

inline float half_to_float(uint16_t half) {
  const uint32_t sign = (half & 0x8000U) << 16;
  const uint32_t magnitude = half & 0x7FFFU;
  if (magnitude < 0x0400) {  // Zero or subnormal: a multiple of 2^-24.
    const float value = static_cast<float>(magnitude) / 16777216.0F;
    return sign != 0 ? -value : value;
  }
  const uint32_t rebias = magnitude >= 0x7C00 ? 255 - 31 : 127 - 15;
  const uint32_t bits = sign | ((magnitude << 13) + (rebias << 23));
  return load_unaligned<float>(&bits);
}

// Rounds to the nearest, and ties to even.
inline uint16_t float_to_half(float value) {
  const auto bits = load_unaligned<uint32_t>(&value);
  const uint32_t sign = bits >> 16 & 0x8000U;
  const uint32_t magnitude = bits & 0x7FFFFFFFU;
  const uint32_t exponent = magnitude >> 23;
  if (exponent > 127 + 15)
    return static_cast<uint16_t>(sign | (magnitude > 0x7F800000 ? 0x7E00 : 0x7C00));
  if (exponent < 127 - 25) return static_cast<uint16_t>(sign);
  const bool subnormal = exponent < 127 - 14;
  const uint32_t wide =
      subnormal ? (magnitude & 0x7FFFFF) | 0x800000 : magnitude - ((127U - 15) << 23);
  const uint32_t dropped = subnormal ? 126 - exponent : 13;
  const uint32_t nudge = (uint32_t{1} << (dropped - 1)) - 1 + (wide >> dropped & 1);
  return static_cast<uint16_t>(sign | (wide + nudge) >> dropped);
}

}  // namespace midge
