#pragma once

#include <string>
#include <vector>

#include "program/program.h"

namespace midge::host {

// The headers to include for the kernels that a program calls, in order.
std::vector<std::string> kernel_headers(const Program& program);

}  // namespace midge::host
