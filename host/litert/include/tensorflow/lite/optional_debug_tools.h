#pragma once

#include <cstdint>

#include "tensorflow/lite/core/interpreter.h"

namespace tflite {

// Prints each subgraph's tensors and nodes to stdout. midge cuts no line short, whatever the
// limits.
void PrintInterpreterState(const Interpreter* interpreter, int32_t name_limit = 25,
                           int32_t type_limit = 15, int32_t allocation_limit = 18);

}  // namespace tflite
