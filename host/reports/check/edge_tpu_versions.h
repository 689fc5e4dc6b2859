// Which versions of each operator edgetpu_compiler can read.
#pragma once

#include <string>

#include "midge/types/operator.h"

namespace midge::host {

// Why the compiler cannot read the operator, and what to change if that is known. Empty if it can.
std::string why_too_new_for_edge_tpu(OperatorId id, int version);

}  // namespace midge::host
