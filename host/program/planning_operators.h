#pragma once

#include "midge/types/operator.h"
#include "program/lower.h"

namespace midge::host {

// all_operators(), for a load that is looked at and never run. So the Ethos-U needs no driver, and
// outside the compiler, an Edge TPU's layer has its shapes and its memory.
Span<const Operator> planning_operators(Purpose purpose);

}  // namespace midge::host
