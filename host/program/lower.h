#pragma once

#include "load/interop.h"
#include "midge/kernels/core/isa.h"
#include "midge/types/options.h"
#include "program/program.h"

namespace midge::host {

enum class Purpose : uint8_t {
  kInterpreter,  // Exactly what Interpreter::load() makes.
  kCompiler,     // With constants folded, and steps still on their portable kernels.
};

// Loads a model as a chip with these instruction sets would, and returns the signature that the
// load selects. Throws Error, with the load's explanation, if it cannot be loaded.
Program lower(Bytes model, IsaSet isas, const Options& options = {},
              Purpose purpose = Purpose::kInterpreter);

}  // namespace midge::host
