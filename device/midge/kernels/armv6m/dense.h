// An int8 dense layer for Armv6-M: scalar/dense.h, with an inner loop that does not spill.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/armv6m/assembly.h"
#include "midge/kernels/conv_contract.h"
#include "midge/kernels/scalar/dense.h"
#include "midge/kernels/scalar/output_stage.h"

namespace midge::armv6m {

struct Dense : ConvKernel<Dense, ConvInt8> {
  static constexpr Isa kIsa = Isa::kArmV6m;

  static bool accepts(const Params& p, const Constants& constants) {
    return scalar::Dense<ConvInt8>::accepts(p, constants);
  }

  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

#if MIDGE_BUILDS_ARMV6M

namespace detail {

// The assembly reads these by position. The pointers are to the ends of their rows, so that one
// negative index serves them all and counts the loop.
struct DenseJob {
  uint32_t saved_r7;
  int32_t minus_zero;
  int32_t minus_depth;
  const int8_t* input;
  const int8_t* filters[4];
  int32_t sums[4];
};

// r1 is the input's value, r2 the index, r3 the input, r4 to r7 filters and r8 to r11 their sums.
#define MIDGE_V6M_PRODUCT(filter, sum) \
  "   ldrsb r0, [" filter              \
  ", r2]   \n"                         \
  "   muls  r0, r1, r0             \n" \
  "   add   " sum ", r0            \n"

// clang-format off
#define MIDGE_V6M_STEP                 \
  "   ldrsb r1, [r3, r2]           \n" \
  "   add   r1, r12                \n" \
  MIDGE_V6M_PRODUCT("r4", "r8")        \
  MIDGE_V6M_PRODUCT("r5", "r9")        \
  MIDGE_V6M_PRODUCT("r6", "r10")       \
  MIDGE_V6M_PRODUCT("r7", "r11")       \
  "   adds  r2, #1                 \n"
// clang-format on

MIDGE_ALWAYS_INLINE void multiply_four(DenseJob& job) {
  register DenseJob* r0 __asm__("r0") = &job;
  // clang-format off
  __asm__ volatile(
      MIDGE_V6M_ENTER
      "   ldm   r0!, {r1-r7}           \n"
      "   mov   r12, r1                \n"
      "   movs  r1, #0                 \n"
      "   mov   r8, r1                 \n"
      "   mov   r9, r1                 \n"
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
      "3: mov   r0, lr                 \n"
      "   adds  r0, #32                \n"
      "   mov   r1, r8                 \n"
      "   mov   r2, r9                 \n"
      "   mov   r3, r10                \n"
      "   mov   r4, r11                \n"
      "   stm   r0!, {r1-r4}           \n"
      MIDGE_V6M_LEAVE
      : "+l"(r0)
      :
      : MIDGE_V6M_CLOBBERS);
  // clang-format on
}

#undef MIDGE_V6M_PRODUCT
#undef MIDGE_V6M_STEP

}  // namespace detail

MIDGE_NOINLINE inline void Dense::run(const Params& p, const int8_t* input, const int8_t* weights,
                                      const int32_t* bias, const void* table, int8_t* output,
                                      void* /*scratch*/) {
  const int32_t depth = p.in_channels;
  detail::DenseJob job = {0, -p.input_zero, -depth, input, {}, {}};
  for (int32_t rows = p.window.output_pixels(); rows > 0; --rows, output += p.out_channels) {
    job.input += depth;
    const int8_t* filter = weights;
    for (int32_t channel = 0; channel < p.out_channels; channel += 4) {
      // The last filter stands in for any that are missing.
      const int32_t count = lesser<int32_t>(p.out_channels - channel, 4);
      MIDGE_UNROLL
      for (int32_t c = 0; c < 4; ++c) job.filters[c] = filter += c < count ? depth : 0;
      detail::multiply_four(job);
      for (int32_t c = 0; bias != nullptr && c < count; ++c) {
        job.sums[c] = wrapping_add(job.sums[c], bias[channel + c]);
      }
      scalar::finish_channels<scalar::OutputStage<ConvInt8>>(p, table, job.sums, channel, count,
                                                             output);
    }
  }
}

#endif

}  // namespace midge::armv6m
