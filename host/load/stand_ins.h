// Operators for a load that is only looked at, in place of those that cannot load here.
#pragma once

#include <vector>

#include "load/interop.h"
#include "midge/loader/node.h"
#include "midge/types/operator.h"

namespace midge::host {

// Gives an output the shape that the file says, which is all that is known of compiled code.
Status define_as_stored(Node& node, Operand output);

// `operators`, with a stand-in for "ethos-u" and for each that the model needs and they lack. A
// stand-in defines its outputs as stored, and makes no step.
std::vector<Operator> with_stand_ins(Bytes model, Span<const Operator> operators);

bool is_stand_in(const Operator& entry);

}  // namespace midge::host
