// The product of an int8 matrix and a vector for Armv6-M, four rows at a time.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/targets/armv6m/assembly.h"

namespace midge::armv6m {

struct MatVec : midge::MatVec<ConvInt8> {
  static constexpr Isa kIsa = Isa::kArmV6m;

  static void add(const int8_t* vector, int32_t zero, const int8_t* weights,
                  const MatrixBlock& block, int32_t* sums);
};

#if MIDGE_BUILDS_ARMV6M

namespace detail {

// The pointers are to the ends of their rows, so that one negative index serves them all and counts
// the loop.
struct RowsJob {
  int32_t minus_zero;
  int32_t minus_depth;
  const int8_t* vector;
  const int8_t* rows[4];
  int32_t sums[4];
};
MIDGE_ASSERT_STARTS_WITH(RowsJob, minus_zero, minus_depth, vector, rows[0]);

// clang-format off
// r1 is the vector's value, r2 the index, r3 the vector, r4 to r7 rows, and r8, lr, r10 and r11
// their sums.
#define MIDGE_V6M_PRODUCT(row, sum)    \
  "   ldrsb r0, [" row ", r2]   \n"    \
  "   muls  r0, r1, r0             \n" \
  "   add   " sum ", r0            \n"

#define MIDGE_V6M_STEP                 \
  "   ldrsb r1, [r3, r2]           \n" \
  "   add   r1, r12                \n" \
  MIDGE_V6M_PRODUCT("r4", "r8")        \
  MIDGE_V6M_PRODUCT("r5", "lr")        \
  MIDGE_V6M_PRODUCT("r6", "r10")       \
  MIDGE_V6M_PRODUCT("r7", "r11")       \
  "   adds  r2, #1                 \n"
// clang-format on

MIDGE_ALWAYS_INLINE void multiply_four(RowsJob& job) {
  MIDGE_JOB_POINTER(RowsJob, r0) = &job;
  // clang-format off
  __asm__ volatile(
      MIDGE_V6M_ENTER
      "   ldm   r0!, {r1-r7}           \n"
      "   mov   r12, r1                \n"
      "   movs  r1, #0                 \n"
      "   mov   r8, r1                 \n"
      "   mov   lr, r1                 \n"
      "   mov   r10, r1                \n"
      "   mov   r11, r1                \n"
      // Single steps, until what is left divides by four.
      "1: lsls  r0, r2, #30            \n"
      "   beq   2f                     \n"
      MIDGE_V6M_STEP
      "   bne   1b                     \n"
      "   b     3f                     \n"
      "2:                              \n"
      MIDGE_V6M_STEP
      MIDGE_V6M_STEP
      MIDGE_V6M_STEP
      MIDGE_V6M_STEP
      "   bne   2b                     \n"
      "3: ldr   r0, [sp]               \n"
      "   adds  r0, #%c[sums]          \n"
      "   mov   r1, r8                 \n"
      "   mov   r2, lr                 \n"
      "   mov   r3, r10                \n"
      "   mov   r4, r11                \n"
      "   stm   r0!, {r1-r4}           \n"
      MIDGE_V6M_LEAVE
      :
      : "l"(r0), MIDGE_OFFSET(RowsJob, sums)
      : MIDGE_V6M_CLOBBERS);
  // clang-format on
}

#undef MIDGE_V6M_PRODUCT
#undef MIDGE_V6M_STEP

}  // namespace detail

MIDGE_NOINLINE inline void MatVec::add(const int8_t* vector, int32_t zero, const int8_t* weights,
                                       const MatrixBlock& block, int32_t* sums) {
  detail::RowsJob job;
  job.minus_zero = -zero;
  job.minus_depth = -block.depth;
  job.vector = vector + block.depth;
  for (int32_t row = 0; row < block.rows; row += 4, sums += 4) {
    // The last row stands in for any that are missing.
    const int32_t left = block.rows - row;
    job.rows[0] = weights + block.first + row * block.stride + block.depth;
    job.rows[1] = job.rows[0] + (left > 1 ? block.stride : 0);
    job.rows[2] = job.rows[1] + (left > 2 ? block.stride : 0);
    job.rows[3] = job.rows[2] + (left > 3 ? block.stride : 0);
    detail::multiply_four(job);
    for (int32_t r = 0; r < lesser<int32_t>(left, 4); ++r)
      sums[r] = wrapping_add(sums[r], job.sums[r]);
  }
}

#endif

MIDGE_HEADER_OF(MatVec)

}  // namespace midge::armv6m
