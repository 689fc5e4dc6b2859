#pragma once

#include <string>

#include "extract/names.h"
#include "extract/network.h"

namespace midge::host {

// The C that runs one layer on CMSIS-NN.
struct RoutineText {
  std::string constants;      // Definitions at file scope.
  std::string scratch_bytes;  // An expression, or empty if the layer never needs any.
  // Statements that return a status. They use the layer's ports, and any `scratch`.
  std::string body;
};

RoutineText routine_text(const ExtractedLayer& layer, const Names& names);

}  // namespace midge::host
