// Brings a layer's parameters to the type that its kernel reads.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/packed_weight.h"

namespace midge {

template <class Narrow>
struct WidenBias {
  using Params = CountParams;

  static void run(const Params& p, const Narrow* input, int64_t* output) {
    for (int32_t i = 0; i < p.count; ++i) output[i] = input[i];
  }
};

struct WidenInt4 {
  using Params = CountParams;

  static void run(const Params& p, const uint8_t* input, int8_t* output) {
    for (int32_t i = 0; i < p.count; ++i) output[i] = packed_weight<4>(input, i);
  }
};

MIDGE_HEADER_OF(WidenBias, WidenInt4)

}  // namespace midge
