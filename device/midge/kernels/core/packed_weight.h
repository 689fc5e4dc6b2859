#pragma once

#include <stdint.h>

namespace midge {

// Element `index` of signed weights of 2 or 4 bits. The first of each byte is in its lowest bits.
template <int kBits>
int8_t packed_weight(const uint8_t* weights, int32_t index) {
  constexpr uint32_t kPerByte = 8 / kBits;
  const auto at = static_cast<uint32_t>(index);
  const uint32_t on_top = uint32_t{weights[at / kPerByte]} << (32 - kBits - at % kPerByte * kBits);
  return static_cast<int8_t>(static_cast<int32_t>(on_top) >> (32 - kBits));
}

}  // namespace midge
