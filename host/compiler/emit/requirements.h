#pragma once

#include <string>

#include "program/program.h"

namespace midge::host {

// Preprocessor lines to put around the generated code. In a build for a CPU that lacks the
// program's instructions they leave one #error, which names the flags, in place of all that code.
// Both are empty if any CPU will do.
struct CpuCheck {
  std::string start;
  std::string end;
};

CpuCheck print_cpu_check(const Program& program, const std::string& name);

}  // namespace midge::host
