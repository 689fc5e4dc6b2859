// What the reports say of a Program's layers and tensors.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "program/program.h"

namespace midge::host {

// The layers of a program that was lowered for the interpreter, in their order, with their kernels
// and their live bytes.
std::vector<ProgramLayer> summarize_layers(const Program& program);

uint64_t total_macs(const Program& program);

// "3", or "1:3" for a layer of subgraph 1.
std::string layer_number(Layer layer);
// "layer 3 (CONV_2D)"
std::string layer_title(const ProgramLayer& layer);

uint64_t element_count(const ProgramTensor& tensor);
// "int8 [1, 96, 96, 1]"
std::string type_and_shape(const ProgramTensor& tensor);
// "scale 0.5, zero point -128". Empty if it is not quantised.
std::string quantisation_text(const ProgramTensor& tensor);
// The type of the layer's weights and how they are quantised: "int8 per channel". Empty if it has
// no MACs or its weights are not constant.
std::string weights_text(const ProgramLayer& layer);

}  // namespace midge::host
