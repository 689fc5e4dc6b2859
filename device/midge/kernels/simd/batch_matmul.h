// Float BATCH_MATMUL in tiles. Row by row, each product would load a weight of its own.
#pragma once

#include <stdint.h>

#include "midge/kernels/batch_matmul.h"
#include "midge/kernels/simd/mat_vec.h"

namespace midge {

template <class Target>
struct BatchMatMul<simd::VectorMatVec<Target, ConvFloat32>, FloatStage> {
  static constexpr Isa kIsa = Target::kIsa;

  // The same product under another name, which gets the general kernel.
  struct RowProduct : simd::VectorMatVec<Target, ConvFloat32> {};
  using RowByRow = BatchMatMul<RowProduct, FloatStage>;

  struct Params {
    MatMulShape shape;
    FloatStage stage;
    MIDGE_FIELDS(shape, stage)
  };

  static void run(const Params& p, const float* left, const float* right, const void* factors,
                  const void* row_scales, float* output) {
    // Tiles need the right matrix transposed, which a few deep rows do not repay.
    const MatMulShape& s = p.shape;
    if (s.depth == 0 || s.rows < (s.depth < 4 * Target::kLanes ? 4 : 16)) {
      RowByRow::run({s, p.stage}, left, right, factors, row_scales, output);
      return;
    }
    for (int32_t matrix = 0; matrix < s.stack.count(); ++matrix, output += s.rows * s.columns) {
      multiply_matrices(Target(), s, p.stage.clamp,
                        left + s.stack.source(matrix, s.stack.left_axes) * s.rows * s.depth,
                        right + s.stack.source(matrix, s.stack.right_axes) * s.depth * s.columns,
                        output);
    }
  }
};

}  // namespace midge
