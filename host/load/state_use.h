// Whether a model's samples belong together, judged by the layers that keep state.
#pragma once

#include <cstdint>

#include "midge/types/operator.h"
#include "midge/types/options.h"
#include "midge/types/span.h"

namespace midge::host {

enum class StateUse : uint8_t {
  kNone,
  // Only recurrent layers keep state, and each takes many time steps at once. The converter gives
  // them lasting state even if they had none in training, so each sample should start afresh.
  kWholeSequences,
  // It takes a signal piece by piece, and remembers the earlier pieces.
  kStreaming,
  // It has layers of both kinds, or state that an operator which midge cannot see into keeps.
  kUnclear,
};

// Of the signature that the load selects. Throws Error if the model cannot be loaded, but takes an
// operator that `operators` lacks for an accelerator's.
StateUse state_use(Span<const uint8_t> model, Span<const Operator> operators,
                   const Options& options);

}  // namespace midge::host
