// The product of a matrix and a vector with MAC16. Each weight is used once, so it is widened in
// registers. The vector is widened on the stack, a stretch at a time, for all the rows.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/targets/xtensa/quads.h"

namespace midge::xtensa {

struct MatVec : midge::MatVec<ConvInt8> {
  static constexpr Isa kIsa = Isa::kXtensa;

  static void add(const int8_t* vector, int32_t zero, const int8_t* weights,
                  const MatrixBlock& block, int32_t* sums);
};

#if MIDGE_BUILDS_XTENSA

// clang-format off
// Multiplies half of a quad, which is in M, by two bytes that are not aligned, and loads the next.
#define MIDGE_XTENSA_ADD_BYTES(FIRST, M)       \
  "l8ui %[x], %[from], " #FIRST "\n"           \
  "l8ui %[y], %[from], " #FIRST " + 2\n"       \
  "slli %[x], %[x], 8\n"                       \
  "slli %[y], %[y], 8\n"                       \
  "mula.da.ll " #M ", %[x]\n"                  \
  "mula.da.hl.ldinc " #M ", %[values], " #M ", %[y]\n"

// The product of `quads` quads of values and the weights at `from`. It reads one quad more. There
// are so few that the sum fits the low word of ACC, though it is 256 times too large.
MIDGE_ALWAYS_INLINE int32_t multiply_row(const Quad* values, const int8_t* from, uint32_t quads) {
  int32_t x = 0;
  int32_t y = 0;
  __asm__ volatile(
      "addi %[values], %[values], -4\n"
      "ldinc m0, %[values]\n"
      "ldinc m1, %[values]\n"
      "wsr %[x], acclo\n"
      "extui %[x], %[from], 0, 2\n"
      "beqz %[x], 1f\n"
      "loopnez %[quads], 2f\n"
      MIDGE_XTENSA_ADD_BYTES(0, m0)
      MIDGE_XTENSA_ADD_BYTES(1, m1)
      "addi %[from], %[from], 4\n"
      "2:\n"
      "j 3f\n"
      "1:\n"
      "loopnez %[quads], 3f\n"
      MIDGE_XTENSA_LOAD_WEIGHTS(0)
      "mula.da.ll m0, %[x]\n"
      "mula.da.hh.ldinc m0, %[values], m0, %[x]\n"
      "mula.da.ll m1, %[y]\n"
      "mula.da.hh.ldinc m1, %[values], m1, %[y]\n"
      "addi %[from], %[from], 4\n"
      "3:\n"
      "rsr %[x], acclo\n"
      : [values] "+&r"(values), [from] "+&r"(from), [x] "+&r"(x), [y] "=&r"(y)
      : [quads] "r"(quads), [odd] "r"(kOddBytes)
      : MIDGE_XTENSA_CLOBBERS);
  return x >> 8;
}
// clang-format on

MIDGE_NOINLINE inline void MatVec::add(const int8_t* vector, int32_t zero, const int8_t* weights,
                                       const MatrixBlock& block, int32_t* sums) {
  constexpr int32_t kStretch = 256;
  static_assert(int64_t{kStretch} * 255 * 128 * 256 <= INT32_MAX);
  Quad values[kStretch / 4 + 1];
  const int32_t stride = block.stride;
  const int32_t rows = block.rows;
  const int32_t whole = block.depth & -4;
  weights += block.first;
  for (int32_t done = 0; done < whole; done += kStretch) {
    const int32_t count = lesser(whole - done, kStretch);
    widen_values(vector + done, count, zero, values);
    for (int32_t row = 0; row < rows; ++row) {
      const int32_t sum = multiply_row(values, weights + row * stride + done, quads_for(count));
      sums[row] = wrapping_add(sums[row], sum);
    }
  }
  for (int32_t i = whole; i < block.depth; ++i) {
    const int32_t value = vector[i] - zero;
    for (int32_t row = 0; row < rows; ++row) {
      sums[row] = wrapping_add<int32_t>(sums[row], value * weights[row * stride + i]);
    }
  }
}

#endif

MIDGE_HEADER_OF(MatVec)

}  // namespace midge::xtensa
