#pragma once

#include <optional>
#include <string>

#include "program/program.h"

namespace midge::host {

// Judges a memory plan without the planner's idea of lifetimes: it plays the program, follows
// whose value each byte holds, and describes the first value that is lost while still needed.
std::optional<std::string> find_plan_fault(const Program& program);

}  // namespace midge::host
