#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// A fused activation: the range that results of type T are held to. min <= max, both within T.
template <class T>
struct Clamp {
  using Wide = Conditional<(sizeof(T) < sizeof(int32_t)), int32_t, T>;
  Wide min;
  Wide max;
  MIDGE_FIELDS(min, max)

  constexpr T operator()(Wide value) const { return static_cast<T>(clamp(value, min, max)); }
};

}  // namespace midge
