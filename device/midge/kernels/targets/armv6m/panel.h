// The inner loop of int8 convolution on Armv6-M, where one multiplication serves two pixels.
//
// A word of the panel is a + b * 2^16, for the values a and b of two pixels. Multiplied by a weight
// and added to its neighbour, it is t = low + high * 2^16, where each part is the sum of two
// products and so fits 16 signed bits. Two registers then accumulate
//
//   total += t                          which wraps
//   highs += (t >> 16) + bit 15 of t    which is `high`; the shift leaves that bit in the carry
//
// and at the end the sum of the lows is total - highs * 2^16. That is four products in seven
// instructions, with the load.
//
//   panel[tile][step][pair][2]    a tile has three pairs of pixels, or fewer if it is the last;
//                                 a step is two weights, or the first alone if the depth is odd
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/targets/armv6m/assembly.h"

#if MIDGE_BUILDS_ARMV6M

namespace midge::armv6m {

// Writes the words of one pair of pixels, whose steps lie `step_words` apart.
MIDGE_NOINLINE inline void interleave_pair(const int8_t* low, const int8_t* high, int32_t depth,
                                           int32_t step_words, int32_t* panel) {
  if (depth % 2 != 0) {
    panel[0] = *low + *high * 65536;
    panel[1] = 0;
    panel += step_words;
  }
  low += depth;
  high += depth;
  int32_t index = -(depth & -2);
  int32_t a = step_words * 4;
  int32_t b = 0;
  // clang-format off
  __asm__ volatile(
      MIDGE_V6M_UNIFIED
      "   mov   r12, %[a]                  \n"
      "1: ldrsb %[a], [%[low], %[index]]   \n"
      "   ldrsb %[b], [%[high], %[index]]  \n"
      "   lsls  %[b], %[b], #16            \n"
      "   adds  %[a], %[b]                 \n"
      "   str   %[a], [%[panel]]           \n"
      "   adds  %[index], #1               \n"
      "   ldrsb %[a], [%[low], %[index]]   \n"
      "   ldrsb %[b], [%[high], %[index]]  \n"
      "   lsls  %[b], %[b], #16            \n"
      "   adds  %[a], %[b]                 \n"
      "   str   %[a], [%[panel], #4]       \n"
      "   add   %[panel], r12              \n"
      "   adds  %[index], #1               \n"
      "   bne   1b                         \n"
      : [panel] "+l"(panel), [index] "+l"(index), [a] "+l"(a), [b] "+l"(b),
        [low] "+l"(low), [high] "+l"(high)
      :
      : "r12", "cc", "memory");
  // clang-format on
}

struct PanelJob {
  int32_t bias;
  const int8_t* filter;
  int32_t depth;
  const int32_t* panel;  // Moved on by each tile,
  int32_t* sums;         // like this.
  const int32_t* sums_end;
};
MIDGE_ASSERT_STARTS_WITH(PanelJob, bias, filter, depth);

// clang-format off
// Registers: r0 and r1 are scratch, r2 and r3 weights, r4 to r6 highs, r7 the panel, r8, lr and
// r10 totals, r11 the filter and r12 its end.
#define MIDGE_V6M_PAIR(highs, total)   \
  "   ldm   r7!, {r0, r1}          \n" \
  "   muls  r0, r2, r0             \n" \
  "   muls  r1, r3, r1             \n" \
  "   adds  r0, r1                 \n" \
  "   add   " total ", r0          \n" \
  "   asrs  r0, r0, #16            \n" \
  "   adcs  " highs ", r0          \n"

#define MIDGE_V6M_STEP(offset)         \
  "   mov   r0, r11                \n" \
  "   ldrb  r2, [r0, #" offset "]  \n" \
  "   ldrb  r3, [r0, #" offset "+1]\n" \
  "   sxtb  r2, r2                 \n" \
  "   sxtb  r3, r3                 \n" \
  MIDGE_V6M_PAIR("r4", "r8")           \
  "   .if %c[pairs] > 1            \n" \
  MIDGE_V6M_PAIR("r5", "lr")           \
  "   .endif                       \n" \
  "   .if %c[pairs] > 2            \n" \
  MIDGE_V6M_PAIR("r6", "r10")          \
  "   .endif                       \n"

#define MIDGE_V6M_STORE_PAIR(highs, total) \
  "   mov   r2, " total "          \n"     \
  "   lsls  r3, " highs ", #16     \n"     \
  "   subs  r2, r3                 \n"     \
  "   stm   r1!, {r2, " highs "}   \n"
// clang-format on

// Takes one filter through tiles of kPairs pairs, until job.sums reaches job.sums_end.
template <int kPairs>
MIDGE_ALWAYS_INLINE void multiply_tiles(PanelJob& job) {
  MIDGE_JOB_POINTER(PanelJob, r0) = &job;
  // clang-format off
  __asm__ volatile(
      MIDGE_V6M_ENTER
      "   ldr   r7, [r0, #%c[panel]]   \n"
      "1: ldm   r0!, {r4, r5, r6}      \n"  // The bias, the filter and the depth.
      "   mov   r11, r5                \n"
      "   adds  r5, r6                 \n"
      "   mov   r12, r5                \n"
      "   lsls  r0, r4, #16            \n"
      "   adds  r0, r4                 \n"
      "   mov   r8, r0                 \n"
      "   mov   lr, r0                 \n"
      "   mov   r10, r0                \n"
      "   lsls  r1, r6, #29            \n"
      "   mov   r5, r4                 \n"
      "   mov   r6, r4                 \n"
      "   beq   3f                     \n"
      // Single steps, until what is left divides by eight. An odd depth moves on by one at first.
      "2:                              \n"
      MIDGE_V6M_STEP("0")
      "   mov   r0, r12                \n"
      "   mov   r1, r11                \n"
      "   subs  r1, r0, r1             \n"
      "   subs  r1, #1                 \n"
      "   lsrs  r1, r1, #1             \n"
      "   lsls  r1, r1, #1             \n"
      "   subs  r0, r1                 \n"
      "   mov   r11, r0                \n"
      "   lsls  r0, r1, #29            \n"
      "   bne   2b                     \n"
      "   cmp   r1, #0                 \n"
      "   beq   4f                     \n"
      "3:                              \n"
      MIDGE_V6M_STEP("0")
      MIDGE_V6M_STEP("2")
      MIDGE_V6M_STEP("4")
      MIDGE_V6M_STEP("6")
      "   movs  r0, #8                 \n"
      "   add   r11, r0                \n"
      "   cmp   r11, r12               \n"
      "   bne   3b                     \n"
      "4: ldr   r0, [sp]               \n"
      "   ldr   r1, [r0, #%c[sums]]    \n"
      MIDGE_V6M_STORE_PAIR("r4", "r8")
      "   .if %c[pairs] > 1            \n"
      MIDGE_V6M_STORE_PAIR("r5", "lr")
      "   .endif                       \n"
      "   .if %c[pairs] > 2            \n"
      MIDGE_V6M_STORE_PAIR("r6", "r10")
      "   .endif                       \n"
      "   str   r1, [r0, #%c[sums]]    \n"
      "   ldr   r2, [r0, #%c[sums_end]]\n"
      "   cmp   r1, r2                 \n"
      "   beq   5f                     \n"
      "   b     1b                     \n"
      "5: str   r7, [r0, #%c[panel]]   \n"
      MIDGE_V6M_LEAVE
      :
      : "l"(r0), [pairs] "n"(kPairs), MIDGE_OFFSET(PanelJob, panel), MIDGE_OFFSET(PanelJob, sums),
        MIDGE_OFFSET(PanelJob, sums_end)
      : MIDGE_V6M_CLOBBERS);
  // clang-format on
}

#undef MIDGE_V6M_PAIR
#undef MIDGE_V6M_STEP
#undef MIDGE_V6M_STORE_PAIR

}  // namespace midge::armv6m

#endif
