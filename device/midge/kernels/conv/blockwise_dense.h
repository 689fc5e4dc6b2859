// A dynamic-range dense layer whose weights have a float16 scale for each block of a row.
#pragma once

#include <stdint.h>

#include "midge/base/half.h"
#include "midge/kernels/conv/finishers.h"
#include "midge/kernels/conv/mat_vec.h"

namespace midge {

template <class Product>
struct BlockwiseDense {
  using Weight = typename Product::Weight;
  static constexpr Isa kIsa = Product::kIsa;

  struct Params {
    int32_t rows;
    int32_t channels;
    int32_t blocks;  // In each channel.
    int32_t block_size;
    FloatFinisher finisher;
    MIDGE_FIELDS(rows, channels, blocks, block_size, finisher)
  };

  static void run(const Params& p, const int8_t* input, const Weight* weights, const float* biases,
                  const uint16_t* block_scales, const void* row_scales, float* output) {
    const FinisherTables<float> tables = {biases, nullptr, row_scales};
    for (int32_t row = 0; row < p.rows; ++row, input += p.blocks * p.block_size) {
      const RowScale scale = tables.row_scale(row);
      for (int32_t first = 0; first < p.channels; first += kMatVecRows) {
        const int32_t count = lesser(kMatVecRows, p.channels - first);
        float totals[kMatVecRows] = {};
        add_blocks(p, input, scale.zero, weights, block_scales, first, count, totals);
        for (int32_t i = 0; i < count; ++i) {
          *output++ = p.finisher(totals[i] * scale.scale, tables, row, first + i);
        }
      }
    }
  }

 private:
  static void add_blocks(const Params& p, const int8_t* input, int32_t zero, const Weight* weights,
                         const uint16_t* block_scales, int32_t first, int32_t count,
                         float* totals) {
    const int32_t depth = p.blocks * p.block_size;
    for (int32_t block = 0; block < p.blocks; ++block) {
      const int32_t start = block * p.block_size;
      int32_t sums[kMatVecRows] = {};
      Product::add(input + start, zero, weights,
                   {first * depth + start, count, p.block_size, depth}, sums);
      for (int32_t i = 0; i < count; ++i) {
        const float scale = half_to_float(block_scales[(first + i) * p.blocks + block]);
        totals[i] += static_cast<float>(sums[i]) * scale;
      }
    }
  }
};

MIDGE_HEADER_OF(BlockwiseDense)

}  // namespace midge
