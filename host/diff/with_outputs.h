#pragma once

#include <cstdint>
#include <vector>

#include "runner/job.h"

namespace midge::host {

// The job with other tensors of its graph as the outputs, so that any engine on any target shows
// them. Its model must load.
Job with_outputs(Job job, const std::vector<int32_t>& tensors);

}  // namespace midge::host
