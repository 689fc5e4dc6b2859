#pragma once

#include <vector>

#include "formats/array.h"
#include "inputs/tensor_info.h"

namespace midge::host {

// One sample for each input, always the same: noise where any value will do, and zeros where a
// value may be an index. Each array has a first axis of one invocation.
std::vector<Array> noise_for(const std::vector<TensorInfo>& inputs);

struct Framing;

// The same for a front end in compiled code, as sound_records() gives it.
Array noise_to_hear(const Framing& framing);

}  // namespace midge::host
