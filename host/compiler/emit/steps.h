#pragma once

#include <string>

#include "compiler/emit/constants.h"
#include "program/program.h"

namespace midge::host {

struct StepsText {
  std::string functions;   // One for each step, and for each stage of a pipeline.
  std::string statements;  // The body that calls them, given `arena` and `state`.
};

// `macro_prefix` starts the names of the layer hooks.
StepsText print_steps(const Program& program, const std::string& macro_prefix,
                      ConstantPool& constants);

}  // namespace midge::host
