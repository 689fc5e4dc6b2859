#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace midge::host {

// The bytes of a model, from a .tflite file or the C source that holds one as an array.
// "FILE:ARRAY" chooses among several. Throws Error, saying what the file is, if it is no model.
std::vector<uint8_t> read_model(const std::string& location);

}  // namespace midge::host
