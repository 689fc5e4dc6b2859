// The product of a matrix and a vector, as dot products along the depth.
#pragma once

#include <stdint.h>

#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/core/isa.h"

namespace midge::simd {

template <class Target, class Types>
struct VectorMatVec : MatVec<Types> {
  static constexpr Isa kIsa = Target::kIsa;

  static void add(const typename Types::Value* vector, int32_t zero,
                  const typename Types::Weight* weights, const MatrixBlock& block,
                  typename Types::Sum* sums) {
    // Less a zero point, 16-bit values would no longer fit their lanes.
    if (kIsSame<Types, ConvInt16> && zero != 0) {
      MatVec<Types>::add(vector, zero, weights, block, sums);
    } else {
      add_mat_vec(Target(), vector, zero, weights, block, sums);
    }
  }
};

MIDGE_HEADER_OF(VectorMatVec)

}  // namespace midge::simd
