// The product of an int8 matrix and a vector for the ESP32-S3, 16 products at a time.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/targets/pie/assembly.h"
#include "midge/kernels/targets/pie/mover.h"

namespace midge::pie {

struct MatVec : midge::MatVec<ConvInt8> {
  static constexpr Isa kIsa = Isa::kPie;

  static void add(const int8_t* vector, int32_t zero, const int8_t* weights,
                  const MatrixBlock& block, int32_t* sums);
};

MIDGE_HEADER_OF(MatVec)

#if MIDGE_BUILDS_PIE

namespace detail {

// For a vector that is aligned. A value less its zero point would not fit a lane, so the weights
// are multiplied by -zero as well. That can be 128, so it is in two parts, in q4 and q5.
//
//   q0, q1  blocks of the row as they lie      q2  the vector
//   q3      the row, aligned                   q7  the lanes of its last vector
template <bool kRowsAreAligned, bool kHasZero>
MIDGE_NOINLINE void add_rows(const int8_t* vector, int32_t zero, const int8_t* row,
                             const MatrixBlock& block, int32_t* sums) {
  load_tail_mask(block.depth);
  if constexpr (kHasZero) {
    __asm__ volatile(
        MIDGE_PIE_REPEAT("q4", "%[half]") MIDGE_PIE_REPEAT("q5", "%[rest]")
        :
        : [half] "r"(repeated_byte(-zero >> 1)), [rest] "r"(repeated_byte(-zero - (-zero >> 1))));
  }
  const int8_t* values = nullptr;
  const int8_t* weights = nullptr;
  int32_t sum = 0;
  // clang-format off
#define MIDGE_PIE_SUBTRACT_ZERO          \
  "   .if %[has_zero]                \n" \
  "   ee.vmulas.s8.accx  q3, q4      \n" \
  "   ee.vmulas.s8.accx  q3, q5      \n" \
  "   .endif                         \n"
  __asm__ volatile(
      "1: mov                      %[weights], %[row]              \n"
      "   mov                      %[values], %[vector]            \n"
      "   ee.vld.128.ip            q2, %[values], 16               \n"
      "   ee.zero.accx                                             \n"
      "   .if %[aligned]                                           \n"
      "   ee.vld.128.ip            q3, %[weights], 16              \n"
      "   loopnez                  %[whole], 2f                    \n"
      MIDGE_PIE_SUBTRACT_ZERO
      "   ee.vmulas.s8.accx.ld.ip  q2, %[values], 16, q2, q3       \n"
      "   ee.vld.128.ip            q3, %[weights], 16              \n"
      "2:                                                          \n"
      "   .else                                                    \n"
      "   ee.ld.128.usar.ip        q0, %[weights], 16              \n"
      "   loopnez                  %[whole], 3f                    \n"
      "   ee.vld.128.ip            q1, %[weights], 16              \n"
      "   ee.src.q.qup             q3, q0, q1                      \n"
      "   ee.vmulas.s8.accx.ld.ip  q2, %[values], 16, q2, q3       \n"
      MIDGE_PIE_SUBTRACT_ZERO
      "3: add                      %[weights], %[row], %[reach]    \n"
      "   ee.vld.128.ip            q1, %[weights], 0               \n"
      "   ee.src.q                 q3, q0, q1                      \n"
      "   .endif                                                   \n"
      "   ee.andq                  q3, q3, q7                      \n"
      "   ee.vmulas.s8.accx        q2, q3                          \n"
      MIDGE_PIE_SUBTRACT_ZERO
      "   l32i                     %[values], %[sums], 0           \n"
      "   movi                     %[weights], 0                   \n"
      "   ee.srs.accx              %[sum], %[weights], 0           \n"
      "   add                      %[row], %[row], %[stride]       \n"
      "   add                      %[sum], %[sum], %[values]       \n"
      "   s32i                     %[sum], %[sums], 0              \n"
      "   addi                     %[sums], %[sums], 4             \n"
      "   bne                      %[sums], %[end], 1b             \n"
      : [row] "+&r"(row), [sums] "+&r"(sums), [values] "=&r"(values), [weights] "=&r"(weights),
        [sum] "=&r"(sum)
      : [vector] "r"(vector), [whole] "r"(vectors_for(block.depth) - 1),
        [reach] "r"(block.depth - 1), [stride] "r"(block.stride), [end] "r"(sums + block.rows),
        [aligned] "i"(int{kRowsAreAligned}), [has_zero] "i"(int{kHasZero})
      : "memory");
#undef MIDGE_PIE_SUBTRACT_ZERO
  // clang-format on
}

MIDGE_ALWAYS_INLINE void add_any_rows(const int8_t* vector, int32_t zero, const int8_t* row,
                                      const MatrixBlock& block, int32_t* sums) {
  if ((misalignment(row) | block.stride) % kVectorBytes == 0) {
    (zero == 0 ? add_rows<true, false> : add_rows<true, true>)(vector, zero, row, block, sums);
  } else {
    (zero == 0 ? add_rows<false, false> : add_rows<false, true>)(vector, zero, row, block, sums);
  }
}

// For a vector that is misaligned or very long: takes it a part at a time, through the stack.
MIDGE_NOINLINE inline void add_in_parts(const int8_t* vector, int32_t zero, const int8_t* row,
                                        MatrixBlock block, int32_t* sums) {
  constexpr int32_t kVectors = 16;
  StackVectors<kVectors> room;
  for (int32_t left = block.depth; left > 0; left -= block.depth) {
    block.depth = lesser(left, kVectors * kVectorBytes);
    copy_padded(room.bytes(), vector, block.depth);
    add_any_rows(room.bytes(), zero, row, block, sums);
    vector += block.depth;
    row += block.depth;
  }
}

}  // namespace detail

MIDGE_NOINLINE inline void MatVec::add(const int8_t* vector, int32_t zero, const int8_t* weights,
                                       const MatrixBlock& block, int32_t* sums) {
  // The products with the zero point are as many again.
  if (misalignment(vector) != 0 || block.depth > kMostDepth / 2) {
    detail::add_in_parts(vector, zero, weights + block.first, block, sums);
  } else {
    detail::add_any_rows(vector, zero, weights + block.first, block, sums);
  }
}

#endif

}  // namespace midge::pie
