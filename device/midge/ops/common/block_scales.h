// Blockwise quantisation: each block of a row has a scale, and the scales are a tensor of their own
// that is no operator's input.
#pragma once

#include <stdint.h>

#include "midge/loader/node.h"

namespace midge {

struct BlockScales {
  Memory scales;  // One for each block, in the model.
  int32_t block_size = 0;
  bool is_float16 = false;  // Or else they are float32.
};

inline bool has_blocks(Operand tensor) {
  return tensor.stored().quantization().blockwise().present();
}

// For a tensor that has blocks, taken as rows of `row_length` values.
Status read_block_scales(Node& node, Operand tensor, int32_t row_length, BlockScales& blocks);

}  // namespace midge
