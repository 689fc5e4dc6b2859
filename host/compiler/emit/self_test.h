#pragma once

#include <string>

#include "load/interop.h"
#include "midge/types/options.h"
#include "program/program.h"

namespace midge::host {

// The statements of NAME_self_test(). It runs the model here on seeded inputs, and they check that
// the generated code does the same. If the model cannot run here, they say why and return -2.
std::string print_self_test(Bytes model, const Program& program, const Options& load,
                            const std::string& name);

}  // namespace midge::host
