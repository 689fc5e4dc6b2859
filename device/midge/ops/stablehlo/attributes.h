// What the options of StableHLO's operators have in common.
#pragma once

#include <stdint.h>

#include "midge/base/meta.h"
#include "midge/kernels/reduce/combining.h"
#include "midge/loader/node.h"

namespace midge {

// Kernels hold a boolean as a byte.
template <class T>
using StoredAs = Conditional<kIsSame<T, bool>, uint8_t, T>;

// The most for a window, a stride or a padding. It keeps every position within 32 bits.
constexpr int32_t kLongestSpan = 1 << 28;

// An option with `per_axis` numbers for each axis of the first input, all from `least` to
// kLongestSpan. Without any, they are all `fallback`.
struct AxisOption {
  int field;
  const char* name;
  int32_t least;
  int32_t fallback;
  int per_axis = 1;
};

// Gives the number at `position` among those of each axis.
Status read_axis_option(Node& node, const AxisOption& option, Shape& values, int position = 0);

// Recognises the subgraph that combines an old value, its first input, with a new one. Like LiteRT,
// midge does not run that subgraph, and so takes only those of at most one operator.
Status read_combiner(Node& node, int32_t subgraph, Combiner& combiner);

// That the node's first input, its output and `other` can be combined as they are stored.
Status expect_combinable(Node& node, Combiner combiner, Operand other);

}  // namespace midge
