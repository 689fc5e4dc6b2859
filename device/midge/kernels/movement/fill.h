#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// Writes one element over and over.
class Filler {
 public:
  // The element is `*operand`, or without one has the value `bits`.
  Filler(uint32_t element_bytes, uint32_t bits, const void* operand = nullptr)
      : element_bytes_(element_bytes) {
    memcpy(element_, &bits, sizeof(bits));
    if (operand != nullptr) memcpy(element_, operand, element_bytes);
    for (uint32_t i = 1; i < element_bytes; ++i) uniform_ = uniform_ && element_[i] == element_[0];
  }

  // `bytes` is a whole number of elements. Returns their end.
  uint8_t* fill(void* output, uint32_t bytes) const {
    auto* start = static_cast<uint8_t*>(output);
    if (bytes == 0) return start;
    if (uniform_) {
      memset(start, element_[0], bytes);
      return start + bytes;
    }
    memcpy(start, element_, element_bytes_);
    for (uint32_t done = element_bytes_; done < bytes; done *= 2) {
      memcpy(start + done, start, lesser(done, bytes - done));
    }
    return start + bytes;
  }

 private:
  uint8_t element_[16] = {};
  uint32_t element_bytes_;
  bool uniform_ = true;
};

struct Fill {
  struct Params {
    uint32_t bytes;
    uint32_t element_bytes;
    uint32_t value;  // The element's bits, if there is no operand for it.
    MIDGE_FIELDS(bytes, element_bytes, value)
  };
  static void run(const Params& p, const void* value, void* output) {
    Filler(p.element_bytes, p.value, value).fill(output, p.bytes);
  }
};

MIDGE_HEADER_OF(Fill)

}  // namespace midge
