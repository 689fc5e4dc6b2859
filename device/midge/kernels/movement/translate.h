#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"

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

  // A single row is cut into bytes.
  static Division division(const Params& p) {
    const int64_t cycles = int64_t{p.rows} * p.row_bytes;
    return p.rows == 1 ? Division::of_elements(p.row_bytes, cycles) : Division{p.rows, cycles};
  }
  template <class Kernel>
  static void run_part(const Params& p, Part part, const uint8_t* input, const uint8_t* table,
                       uint8_t* output) {
    if (p.rows == 1) {
      Kernel::run({1, part.count, p.output_offset + part.first, 0}, input + part.first, table,
                  output);
    } else {
      Kernel::run({part.count, p.row_bytes, p.output_offset, p.output_stride},
                  input + part.first * p.row_bytes, table, output + part.first * p.output_stride);
    }
  }
};

MIDGE_HEADER_OF(TranslateRows)

}  // namespace midge
