// Partial sums: what an inner loop keeps in one 32-bit register.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/numeric.h"

namespace midge::drivers {

// What fits a register. Integers wrap: with zero points folded away, only the total is in range.
template <class Types>
using Partial = Conditional<kIsFloat<typename Types::Sum>, float, uint32_t>;

template <class Types>
MIDGE_ALWAYS_INLINE typename Types::Sum to_sum(Partial<Types> partial) {
  return static_cast<Conditional<kIsFloat<Partial<Types>>, float, int32_t>>(partial);
}

// This many products of 17 by 8 bits fit a Partial. Sums of 64 bits are made of such stretches.
constexpr int32_t kInt16Stretch = 256;

}  // namespace midge::drivers
