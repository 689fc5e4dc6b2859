// An Edge TPU runs only what edgetpu_compiler has compiled. LiteRT gives any other model to the CPU
// in silence, and here that is an error.
#pragma once

#include "litert/engine/load.h"

namespace midge::litert {

// Before a load. Throws Error if the program has bound a context for which the model has no work.
// If it has bound one but registered no operator to use it, this adds libedgetpu's delegate.
void prepare_for_edge_tpu(Recipe& recipe);

// After it. Throws Error if an Edge TPU's delegate has no work.
void check_edge_tpu(const Recipe& recipe, const Load& load);

}  // namespace midge::litert
