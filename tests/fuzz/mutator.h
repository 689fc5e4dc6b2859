// Changes a model's structure and keeps the file well formed. Changed bytes alone seldom get past
// the first checks of a load, and cannot make a shape longer or add an operator.
#pragma once

#include <cstdint>
#include <vector>

#include "midge/types/span.h"

namespace midge::fuzz {

std::vector<uint8_t> mutate_model(Span<const uint8_t> model, unsigned seed);

// Appends the main graph of `donor` to that of `model`, which feeds it where the types agree.
std::vector<uint8_t> graft_model(Span<const uint8_t> model, Span<const uint8_t> donor,
                                 unsigned seed);

}  // namespace midge::fuzz
