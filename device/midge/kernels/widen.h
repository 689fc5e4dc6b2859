// Brings a layer's parameters to the type that its kernel reads.
#pragma once

#include <stdint.h>

#include "midge/kernels/kernel.h"
#include "midge/kernels/mat_vec.h"

namespace midge {

struct WidenParams {
  int32_t count;
  MIDGE_FIELDS(count)
};

template <class Narrow>
struct WidenBias {
  using Params = WidenParams;

  static void run(const Params& p, const Narrow* input, int64_t* output) {
    for (int32_t i = 0; i < p.count; ++i) output[i] = input[i];
  }
};

struct WidenInt4 {
  using Params = WidenParams;

  static void run(const Params& p, const uint8_t* input, int8_t* output) {
    for (int32_t i = 0; i < p.count; ++i) output[i] = packed_weight<4>(input, i);
  }
};

}  // namespace midge
