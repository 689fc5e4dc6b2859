#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace midge::host {

// Reads the fields of a binary file. What lies past the end reads as zeros, or as no bytes.
struct BinaryView {
  std::string_view bytes;
  bool big_endian = false;

  size_t size() const { return bytes.size(); }

  BinaryView part(uint64_t at, uint64_t count = UINT64_MAX) const {
    const auto within = [&](uint64_t place) { return std::min<uint64_t>(place, size()); };
    return {bytes.substr(within(at), within(count)), big_endian};
  }

  bool has(uint64_t at, std::string_view text) const { return part(at, text.size()).bytes == text; }

  // An unsigned number of up to 8 bytes.
  uint64_t number(uint64_t at, size_t count) const {
    const std::string_view field = part(at, count).bytes;
    if (field.size() < count) return 0;
    uint64_t value = 0;
    for (size_t i = 0; i < count; ++i) {
      value = value << 8 | static_cast<uint8_t>(field[big_endian ? i : count - 1 - i]);
    }
    return value;
  }
  uint8_t u8(uint64_t at) const { return static_cast<uint8_t>(number(at, 1)); }
  uint16_t u16(uint64_t at) const { return static_cast<uint16_t>(number(at, 2)); }
  int16_t i16(uint64_t at) const { return static_cast<int16_t>(number(at, 2)); }
  uint32_t u32(uint64_t at) const { return static_cast<uint32_t>(number(at, 4)); }
};

}  // namespace midge::host
