#pragma once

#include <map>
#include <string>

#include "extract/names.h"
#include "extract/network.h"

namespace midge::host {

// The data headers by their file names, laid out as CMSIS-NN's unit tests expect.
std::map<std::string, std::string> data_headers(const Network& network, const Names& names,
                                                bool with_layer_outputs);

}  // namespace midge::host
