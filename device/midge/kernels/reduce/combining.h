#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

enum class Combiner : uint8_t { kReplace, kAdd, kMultiply, kMaximum, kMinimum };

// An Op as in reduce.h, for an operator whose model says how two values combine. One Op for all the
// ways keeps firmware from linking a kernel for each. Integers wrap around.
template <class T>
struct Combining {
  using Input = T;
  using Partial = T;
  using Output = T;
  T first;
  Combiner combiner;
  MIDGE_FIELDS(first, combiner)

  constexpr T start() const { return first; }
  constexpr T add(T old, T value) const {
    switch (combiner) {
      case Combiner::kAdd:
        return wrapping_add(old, value);
      case Combiner::kMultiply:
        return wrapping_multiply(old, value);
      case Combiner::kMaximum:
        return greater(old, value);
      case Combiner::kMinimum:
        return lesser(old, value);
      default:
        return value;
    }
  }
  constexpr T finish(T result) const { return result; }
};

MIDGE_HEADER_OF(Combining)

}  // namespace midge
