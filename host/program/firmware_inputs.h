// What firmware hands to generated code for each input, after --quantized-io, --stream-input,
// --pixels and --frontend have had their say.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "program/program.h"

namespace midge::host {

// Sentences that tell the firmware's author what to supply. None if it is just the model's input.
std::vector<std::string> duties_for_input(const Program& program, size_t input);

// The bytes that the firmware supplies for all of the model's values, and the other way round.
std::vector<uint8_t> supplied_for(const Program& program, size_t input, const void* model_values);
std::vector<uint8_t> model_values_of(const Program& program, size_t input,
                                     const std::vector<uint8_t>& supplied);

}  // namespace midge::host
