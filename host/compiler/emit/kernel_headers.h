#pragma once

#include <string>
#include <vector>

#include "analysis/program.h"
#include "sources/source_tree.h"

namespace midge::host {

// The headers to include for the kernels that a program calls, in order.
std::vector<std::string> kernel_headers(const Program& program, const SourceTree& tree);

}  // namespace midge::host
