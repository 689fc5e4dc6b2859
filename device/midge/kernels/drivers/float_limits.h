#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/clamp.h"
#include "midge/kernels/core/unroll.h"

namespace midge::drivers {

// A Clamp that knows which of its ends are finite. Comparing floats takes several instructions, or
// a call, and most layers have one end or none.
struct FloatLimits {
  explicit FloatLimits(Clamp<float> clamp)
      : min(clamp.min),
        max(clamp.max),
        has_min(clamp.min > lowest<float>()),
        has_max(clamp.max < highest<float>()) {}

  int count() const { return int{has_min} + int{has_max}; }

  template <int kCount>
  MIDGE_ALWAYS_INLINE void store(float (&values)[kCount], float* output) const {
    if (has_min) {
      MIDGE_UNROLL
      for (float& value : values) value = greater(value, min);
    }
    if (has_max) {
      MIDGE_UNROLL
      for (float& value : values) value = lesser(value, max);
    }
    MIDGE_UNROLL
    for (int i = 0; i < kCount; ++i) output[i] = values[i];
  }

  float min;
  float max;
  bool has_min;
  bool has_max;
};

}  // namespace midge::drivers
