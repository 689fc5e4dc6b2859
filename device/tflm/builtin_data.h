// A builtin operator's options, as the struct that TFLM gives its kernel.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/model/flatbuffer.h"

namespace midge::tflm {

// 0 for an operator that has no such struct.
size_t builtin_data_bytes(int32_t code);

// `data` has builtin_data_bytes(), which is not 0.
void write_builtin_data(int32_t code, Table options, void* data);

}  // namespace midge::tflm
