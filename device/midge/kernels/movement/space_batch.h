// Moves between a tensor in space, [batches, y.space, x.space, channels], and its batched form,
// [y.block * x.block * batches, y.blocks, x.blocks, channels], in which each place within a block
// has batches of its own. A tensor of three dimensions has an x of one element.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/movement/fill.h"
#include "midge/kernels/movement/strided_copy.h"

namespace midge {

// Place `phase` of block `i` is at i * block + phase - before in space, if that is within it.
struct BlockAxis {
  int32_t space;
  int32_t block;
  int32_t before;  // Padding or cropping.
  int32_t blocks;
  MIDGE_FIELDS(space, block, before, blocks)
};

struct SpaceBatchParams {
  int32_t batches;
  BlockAxis y;
  BlockAxis x;
  int32_t channels;
  int32_t element_bytes;
  uint32_t value;  // The padding's bits.
  MIDGE_FIELDS(batches, y, x, channels, element_bytes, value)
};

namespace detail {

// The blocks whose place `phase` is within space.
struct BlockRun {
  BlockRun(const BlockAxis& axis, int32_t phase)
      : first(divide_up(greater<int32_t>(axis.before - phase, 0), axis.block)),
        start(first * axis.block + phase - axis.before),
        count(divide_up(greater<int32_t>(axis.space - start, 0), axis.block)) {}

  int32_t first;
  int32_t start;  // Of the first, in space.
  int32_t count;
};

inline void move_blocks(const SpaceBatchParams& p, bool to_space, const void* input, void* output) {
  const int32_t pixel = p.channels * p.element_bytes;
  const int32_t space_row = p.x.space * pixel;
  const int32_t batched_row = p.x.blocks * pixel;
  const int32_t batched_image = p.y.blocks * batched_row;
  const auto axis = [to_space](int32_t count, int32_t in_space, int32_t batched) {
    return to_space ? CopyAxis{count, batched, in_space} : CopyAxis{count, in_space, batched};
  };
  for (int32_t phase = 0; phase < p.y.block * p.x.block; ++phase) {
    const BlockRun y(p.y, phase / p.x.block);
    const BlockRun x(p.x, phase % p.x.block);
    if (y.count == 0 || x.count == 0) continue;
    const CopyAxis axes[] = {axis(x.count, p.x.block * pixel, pixel),
                             axis(y.count, p.y.block * space_row, batched_row),
                             axis(p.batches, p.y.space * space_row, batched_image)};
    const CopyAxis offsets =
        axis(1, y.start * space_row + x.start * pixel,
             phase * p.batches * batched_image + y.first * batched_row + x.first * pixel);
    copy_strided(axes, 3, pixel, static_cast<const uint8_t*>(input) + offsets.from_stride,
                 static_cast<uint8_t*>(output) + offsets.to_stride);
  }
}

}  // namespace detail

// The output of these two is not empty.
struct SpaceToBatch {
  using Params = SpaceBatchParams;
  static void run(const Params& p, const void* input, void* output) {
    const int32_t padded_pixels = p.y.blocks * p.y.block * p.x.blocks * p.x.block;
    if (padded_pixels != p.y.space * p.x.space) {
      Filler(p.element_bytes, p.value)
          .fill(output, p.batches * padded_pixels * p.channels * p.element_bytes);
    }
    detail::move_blocks(p, false, input, output);
  }
};

struct BatchToSpace {
  using Params = SpaceBatchParams;
  static void run(const Params& p, const void* input, void* output) {
    detail::move_blocks(p, true, input, output);
  }
};

MIDGE_HEADER_OF(SpaceToBatch, BatchToSpace)

}  // namespace midge
