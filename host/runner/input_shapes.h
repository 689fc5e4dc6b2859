// The shapes of a model's inputs: what the file declares, and what the user states in its place.
#pragma once

#include <string>
#include <vector>

#include "inputs/tensor_info.h"
#include "runner/job.h"

namespace midge::host {

// The inputs as the file declares them, which is known even if it cannot run at those shapes.
std::vector<TensorInfo> declared_inputs(const Job& job);

// Writes a shape for each input into the job's copy of the model. Whatever loads those bytes then
// uses them, even firmware whose API has no way to choose a shape.
void state_input_shapes(Job& job, const std::vector<Dims>& shapes);

// Throws Error, naming --shape, if the model leaves a size other than the batch open.
void require_known_shapes(const Job& job);

// " --shape 1,96,96,1" for each in turn, to add to a command.
std::string shape_flags(const std::vector<Dims>& shapes);

}  // namespace midge::host
