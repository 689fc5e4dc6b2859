// The inner loop of drivers/packed_dense.h for Armv6-M. Only an unsigned byte can be loaded at a
// constant offset, so the weights are stored 128 too high.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/header_of.h"
#include "midge/kernels/targets/armv6m/assembly.h"

namespace midge::armv6m {

struct DenseBlock {
  static constexpr int32_t kChannels = 8;
  static constexpr int32_t kWeightOffset = 128;

  static void multiply(const int8_t* input, const int8_t* weights, int32_t depth, int32_t* sums);
};

#if MIDGE_BUILDS_ARMV6M

// clang-format off
// r1 is a value, r2 the input and r12 its end, r3 the weights, and the other registers are the sums.
#define MIDGE_V6M_PRODUCT(k, channel, sum)       \
  "   ldrb  r0, [r3, #8*" k "+" channel "]   \n" \
  "   muls  r0, r1, r0                       \n" \
  "   add   " sum ", r0                      \n"

#define MIDGE_V6M_STEP(k)               \
  "   ldrb  r1, [r2, #" k "]        \n" \
  "   sxtb  r1, r1                  \n" \
  MIDGE_V6M_PRODUCT(k, "0", "r4")       \
  MIDGE_V6M_PRODUCT(k, "1", "r5")       \
  MIDGE_V6M_PRODUCT(k, "2", "r6")       \
  MIDGE_V6M_PRODUCT(k, "3", "r7")       \
  MIDGE_V6M_PRODUCT(k, "4", "r8")       \
  MIDGE_V6M_PRODUCT(k, "5", "lr")       \
  MIDGE_V6M_PRODUCT(k, "6", "r10")      \
  MIDGE_V6M_PRODUCT(k, "7", "r11")
// clang-format on

MIDGE_NOINLINE inline void DenseBlock::multiply(const int8_t* input, const int8_t* weights,
                                                int32_t depth, int32_t* sums) {
  struct Job {
    const int8_t* end;
    const int8_t* input;
    const int8_t* weights;
    int32_t* sums;
  } job = {input + depth, input, weights, sums};
  MIDGE_ASSERT_STARTS_WITH(Job, end, input, weights);
  MIDGE_JOB_POINTER(Job, r0) = &job;
  // clang-format off
  __asm__ volatile(
      MIDGE_V6M_ENTER
      "   ldm   r0!, {r1-r3}        \n"
      "   mov   r12, r1             \n"
      "   movs  r4, #0              \n"
      "   mov   r5, r4              \n"
      "   mov   r6, r4              \n"
      "   mov   r7, r4              \n"
      "   mov   r8, r4              \n"
      "   mov   lr, r4              \n"
      "   mov   r10, r4             \n"
      "   mov   r11, r4             \n"
      // Single steps, until what is left divides by four.
      "1: mov   r0, r12             \n"
      "   subs  r0, r2              \n"
      "   lsls  r1, r0, #30         \n"
      "   beq   2f                  \n"
      MIDGE_V6M_STEP("0")
      "   adds  r2, #1              \n"
      "   adds  r3, #8              \n"
      "   b     1b                  \n"
      "2: cmp   r0, #0              \n"
      "   beq   4f                  \n"
      "3:                           \n"
      MIDGE_V6M_STEP("0")
      MIDGE_V6M_STEP("1")
      MIDGE_V6M_STEP("2")
      MIDGE_V6M_STEP("3")
      "   adds  r2, #4              \n"
      "   adds  r3, #32             \n"
      "   cmp   r2, r12             \n"
      "   bne   3b                  \n"
      "4: ldr   r0, [sp]            \n"
      "   ldr   r0, [r0, #%c[sums]] \n"
      "   stm   r0!, {r4-r7}        \n"
      "   mov   r4, r8              \n"
      "   mov   r5, lr              \n"
      "   mov   r6, r10             \n"
      "   mov   r7, r11             \n"
      "   stm   r0!, {r4-r7}        \n"
      MIDGE_V6M_LEAVE
      :
      : "l"(r0), MIDGE_OFFSET(Job, sums)
      : MIDGE_V6M_CLOBBERS);
  // clang-format on
}

#undef MIDGE_V6M_PRODUCT
#undef MIDGE_V6M_STEP

#endif

MIDGE_HEADER_OF(DenseBlock)

}  // namespace midge::armv6m
