// Lets tensors with a bounded number of rows pass through operators that know nothing of them.
//
// The operators that make such tensors bring this with them, so that other firmware has none of its
// code. Slices and non-max suppression seldom make one, and so have a second entry that does.
#pragma once

#include "midge/loader/node.h"

namespace midge {

// Takes over the preparation of every later layer of the load.
void follow_bounded_rows(Node& node);

// For such a second entry, whose first is `plain`.
Status prepare_and_follow_rows(Node& node, Status (*plain)(Node&));

}  // namespace midge
