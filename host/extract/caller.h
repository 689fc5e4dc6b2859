#pragma once

#include <map>
#include <string>

#include "extract/names.h"
#include "extract/network.h"

namespace midge::host {

// The C file that runs a network on CMSIS-NN, and its header, by their file names. The network must
// have no problems.
std::map<std::string, std::string> caller_files(const Network& network, const Names& names);

}  // namespace midge::host
