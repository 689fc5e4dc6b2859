// Quantises the input of a dynamic-range layer.
#pragma once

#include <stdint.h>

#include "midge/kernels/conv/quantize_rows.h"
#include "midge/kernels/core/isa.h"

namespace midge::simd {

template <class Target>
struct VectorQuantizeRows : QuantizeRows {
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p) { return p.row_size >= Target::kLanes; }

  static void run(const Params& p, const float* input, int8_t* output, void* scales) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.row_size, output += p.row_size) {
      static_cast<RowScale*>(scales)[row] =
          quantize_row(Target(), input, p.row_size, p.asymmetric, output);
    }
  }
};

MIDGE_HEADER_OF(VectorQuantizeRows)

}  // namespace midge::simd
