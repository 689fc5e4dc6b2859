#pragma once

#include <stdint.h>

#include "midge/base/memory.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// Counts the boundaries that each value is not below. They are floats, in order, at any alignment.
template <class T>
struct Bucketize {
  struct Params {
    int32_t count;
    int32_t boundary_count;
    MIDGE_FIELDS(count, boundary_count)
  };

  static void run(const Params& p, const T* input, const void* boundaries, int32_t* output) {
    for (int32_t i = 0; i < p.count; ++i) {
      const auto value = static_cast<float>(input[i]);
      int32_t low = 0;
      for (int32_t high = p.boundary_count; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (value < load_unaligned<float>(boundaries, middle)) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      output[i] = low;
    }
  }
};

MIDGE_HEADER_OF(Bucketize)

}  // namespace midge
