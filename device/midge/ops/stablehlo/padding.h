#pragma once

#include "midge/loader/node.h"

namespace midge {

// For each axis, how many elements go before, between and after a tensor's own. A negative number
// at either end takes elements away. None is further from 0 than kLongestSpan.
struct Spacing {
  Shape before;
  Shape between;
  Shape after;

  // A size that is negative or too large is left for the caller to refuse.
  Shape shape_of(Operand input) const;
};

// Writes the node's first input to `to`, with that spacing filled by its second.
Status emit_spaced(Node& node, const Spacing& spacing, Memory to);

}  // namespace midge
