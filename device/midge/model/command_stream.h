// The first input of an ethos-u operator: "COP1", then actions for the driver, in 32-bit words. An
// action's first word has its kind in the low byte.
#pragma once

#include <stdint.h>

#include "midge/base/memory.h"

namespace midge {

struct CommandStream {
  enum class Form : uint8_t { kValid, kDamaged, kCop2 };

  Form form = Form::kDamaged;
  // The NPU that it is for: the product in the top 4 bits, and log2 of its MACs in the low 4.
  uint32_t configuration = 0;

  // Most drivers trust the lengths, and would read past the end of a damaged one.
  static CommandStream read(const void* data, uint32_t bytes) {
    enum Action : uint8_t { kConfiguration = 1, kCommands = 2, kPadding = 5 };
    const auto word = [data](uint32_t index) {
      return load_unaligned<uint32_t>(data, static_cast<int32_t>(index));
    };
    const uint32_t words = bytes / 4;
    if (words == 0 || bytes % 4 != 0) return {};
    if (word(0) == load_unaligned<uint32_t>("COP2")) return {Form::kCop2};
    if (word(0) != load_unaligned<uint32_t>("COP1")) return {};

    CommandStream stream;
    for (uint32_t at = 1; at < words;) {
      const uint32_t action = word(at++);
      const auto kind = static_cast<uint8_t>(action);
      if (kind == kConfiguration && words - at >= 2) {
        stream.configuration = word(at);
        at += 2;
      } else if (kind == kCommands && at % 4 == 0) {  // The commands start on 16 bytes.
        const uint32_t length = (action & 0xFF00) << 8 | action >> 16;
        if (length > words - at) return {};
        stream.form = Form::kValid;
        at += length;
      } else if (kind != kPadding) {
        return {};
      }
    }
    return stream;
  }
};

}  // namespace midge
