#pragma once

#include <stdint.h>

#include "midge/kernels/kernel.h"

namespace midge {

// Puts one part of a concatenation in its place, with each byte replaced from a table of 256.
struct TranslateRows {
  struct Params {
    int32_t rows;
    int32_t row_bytes;
    int32_t output_offset;
    int32_t output_stride;
    MIDGE_FIELDS(rows, row_bytes, output_offset, output_stride)
  };
  static void run(const Params& p, const uint8_t* input, const uint8_t* table, uint8_t* output) {
    const int32_t row_bytes = p.row_bytes;  // A byte that is stored might otherwise be part of it.
    for (int32_t row = 0; row < p.rows; ++row, input += row_bytes) {
      uint8_t* to = output + p.output_offset + row * p.output_stride;
      for (int32_t i = 0; i < row_bytes; ++i) to[i] = table[input[i]];
    }
  }
};

}  // namespace midge
