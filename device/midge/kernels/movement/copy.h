#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/kernels/core/kernel.h"

namespace midge {

struct Copy {
  struct Params {
    uint32_t bytes;
    MIDGE_FIELDS(bytes)
  };
  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }
  static void run(const Params& p, const void* input, void* output) {
    if (input != output) memmove(output, input, p.bytes);
  }
};

MIDGE_HEADER_OF(Copy)

}  // namespace midge
