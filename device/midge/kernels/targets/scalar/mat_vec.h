// The product of a matrix and a vector in plain C++, kRows rows at a time.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/drivers/hints.h"
#include "midge/kernels/targets/scalar/tile.h"

namespace midge::scalar {

template <class Types, int kRows = 4>
struct MatVec : midge::MatVec<Types> {
  using Value = typename Types::Value;
  using Weight = typename Types::Weight;
  using Sum = typename Types::Sum;

  static constexpr Isa kIsa = Isa::kScalar;

  MIDGE_NOINLINE static void add(const Value* vector, int32_t zero, const Weight* weights,
                                 const MatrixBlock& block, Sum* sums) {
    int32_t row = 0;
    for (; block.rows - row >= kRows; row += kRows)
      add_rows<kRows, 8>(vector, zero, weights, block, row, sums);
    if (kRows > 4 && block.rows - row >= 4) {
      add_rows<4, 4>(vector, zero, weights, block, row, sums);
      row += 4;
    }
    for (; row < block.rows; ++row) add_rows<1, 4>(vector, zero, weights, block, row, sums);
  }

 private:
  template <int kCount, int kUnroll>
  MIDGE_ALWAYS_INLINE static void add_rows(const Value* vector, int32_t zero, const Weight* weights,
                                           const MatrixBlock& block, int32_t row, Sum* sums) {
    Sum tile[kCount][1];
    MIDGE_UNROLL
    for (int r = 0; r < kCount; ++r) tile[r][0] = sums[row + r];
    Tile<Types, 1, kCount>::template multiply<kUnroll>(
        vector, weights + block.first + row * block.stride, block.depth, block.stride,
        kIsFloat<Sum> ? 0 : zero, tile);
    MIDGE_UNROLL
    for (int r = 0; r < kCount; ++r) sums[row + r] = tile[r][0];
  }
};

MIDGE_HEADER_OF(MatVec)

}  // namespace midge::scalar
