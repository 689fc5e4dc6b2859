// The Params of kernels that need to know nothing but the size of their input.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"

namespace midge {

struct CountParams {
  int32_t count;
  MIDGE_FIELDS(count)
};

// For a kernel that works on each row of a matrix by itself.
struct RowParams {
  int32_t rows;
  int32_t depth;
  MIDGE_FIELDS(rows, depth)
};

}  // namespace midge
