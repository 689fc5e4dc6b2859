// Indices are read through their size in bytes, so that no kernel is built once for each type.
#pragma once

#include <stdint.h>

#include "midge/base/limits.h"
#include "midge/base/memory.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// An element of an int16, int32 or int64 tensor. Saturating keeps a wild index out of range.
inline int32_t read_index(const void* indices, int32_t index_bytes, int32_t position) {
  if (index_bytes == 4) return load_unaligned<int32_t>(indices, position);
  if (index_bytes == 2) return load_unaligned<int16_t>(indices, position);
  return saturate<int32_t>(load_unaligned<int64_t>(indices, position));
}

constexpr bool is_index_below(int32_t index, int32_t size) { return index >= 0 && index < size; }

// A list of coordinates, each of which selects a slice by the first `depth` axes of a tensor.
struct Coordinates {
  int32_t count;
  int32_t dims[kMaxRank];
  uint8_t depth;
  uint8_t index_bytes;
  MIDGE_FIELDS(count, dims, depth, index_bytes)

  // The number of the slice that an entry selects, or -1 if it is out of range.
  int32_t slice(const void* indices, int32_t entry) const {
    int32_t flat = 0;
    for (int axis = 0; axis < depth; ++axis) {
      const int32_t index = read_index(indices, index_bytes, entry * depth + axis);
      if (!is_index_below(index, dims[axis])) return -1;
      flat = flat * dims[axis] + index;
    }
    return flat;
  }
};

}  // namespace midge
