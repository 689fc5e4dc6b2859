#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"

namespace midge {

// Fails the invocation if any value is in [low, high]. As a step of its own, it keeps the check out
// of the loop that follows, and out of models whose constants are seen to pass at load.
template <class T>
struct Reject {
  struct Params {
    int32_t count;
    T low;
    T high;
    Outcome outcome;
    MIDGE_FIELDS(count, low, high, outcome)

    constexpr bool rejects(T value) const { return value >= low && value <= high; }
  };

  static Outcome run(const Params& p, const T* values) {
    for (int32_t i = 0; i < p.count; ++i) {
      if (p.rejects(values[i])) return p.outcome;
    }
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(Reject)

}  // namespace midge
