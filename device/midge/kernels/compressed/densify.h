// Expands a sparse constant.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/limits.h"
#include "midge/base/memory.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// An array of unsigned integers of 1, 2 or 4 bytes.
inline int32_t packed_index(const void* array, int32_t width, int32_t index) {
  if (width == 1) return load_unaligned<uint8_t>(array, index);
  return width == 2 ? load_unaligned<uint16_t>(array, index)
                    : load_unaligned<int32_t>(array, index);
}

// The stored values are the leaves of a tree, with a level for each axis and then for each axis of
// a block. At a dense level a node has every child. At a compressed one, the children of node n are
// numbered from segments[n] to segments[n + 1], and child c lies at indices[c]. Prepare has checked
// all of those.
struct Densify {
  static constexpr int kMaxLevels = kMaxRank;
  static constexpr int kMaxCompressed = 4;

  struct Level {
    int32_t size;
    int32_t stride;         // In the output, in bytes.
    uint8_t segment_width;  // 0 at a dense level.
    uint8_t index_width;
    MIDGE_FIELDS(size, stride, segment_width, index_width)
  };
  struct Params {
    Level levels[kMaxLevels];
    int32_t depth;
    int32_t leaf_bytes;
    int32_t output_bytes;
    MIDGE_FIELDS(levels, depth, leaf_bytes, output_bytes)
  };

  static void run(const Params& p, const uint8_t* values, const void* segments_0,
                  const void* indices_0, const void* segments_1, const void* indices_1,
                  const void* segments_2, const void* indices_2, const void* segments_3,
                  const void* indices_3, uint8_t* output) {
    // Room for a pair at every level, since GCC cannot see that only kMaxCompressed have one.
    const void* const arrays[2 * kMaxLevels] = {segments_0, indices_0, segments_1, indices_1,
                                                segments_2, indices_2, segments_3, indices_3};
    memset(output, 0, p.output_bytes);
    place(p, 0, 0, values, arrays, output);
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): at most kMaxLevels deep.
  static void place(const Params& p, int32_t depth, int32_t node, const uint8_t* values,
                    const void* const* arrays, uint8_t* output) {
    if (depth == p.depth || depth == kMaxLevels) {
      memcpy(output, values + node * p.leaf_bytes, p.leaf_bytes);
      return;
    }
    const Level& level = p.levels[depth];
    if (level.segment_width == 0) {
      for (int32_t i = 0; i < level.size; ++i)
        place(p, depth + 1, node * level.size + i, values, arrays, output + i * level.stride);
      return;
    }
    const int32_t end = packed_index(arrays[0], level.segment_width, node + 1);
    for (int32_t child = packed_index(arrays[0], level.segment_width, node); child < end; ++child) {
      place(p, depth + 1, child, values, arrays + 2,
            output + packed_index(arrays[1], level.index_width, child) * level.stride);
    }
  }
};

MIDGE_HEADER_OF(Densify)

}  // namespace midge
