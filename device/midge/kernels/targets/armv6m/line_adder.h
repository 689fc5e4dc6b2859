// The inner loop of drivers/depthwise.h for Armv6-M.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/drivers/depthwise.h"
#include "midge/kernels/targets/armv6m/assembly.h"

namespace midge::armv6m {

struct LineAdder {
  static constexpr Isa kIsa = Isa::kArmV6m;

  static void add(const ConvParams<int8_t>& p, const drivers::TapLine& line, const int8_t* values,
                  const int8_t* weights, const int32_t* from, int32_t* to, int32_t count);
};

#if MIDGE_BUILDS_ARMV6M

// One index, which counts up to zero in the input's steps, addresses the value and the weight. The
// weight's base makes up the difference between the two steps.
MIDGE_NOINLINE inline void LineAdder::add(const ConvParams<int8_t>& p, const drivers::TapLine& line,
                                          const int8_t* values, const int8_t* weights,
                                          const int32_t* from, int32_t* to, int32_t count) {
  const size_t length = line.taps * line.input_step;
  const size_t difference = line.weight_step - line.input_step;
  struct Job {
    int32_t minus_zero;  // r8
    size_t difference;   // lr
    size_t next_weight;  // r10
    size_t first_index;  // r11
    const int32_t* end;  // r12
    size_t from_to;      // The bytes from `to` to `from`.
    size_t input_step;   // r4
    size_t values;       // r5
    size_t weights;      // r6
    int32_t* to;         // r7
  } job = {-p.input_zero,
           difference,
           1 - line.taps * difference,
           0 - length,
           to + count,
           reinterpret_cast<size_t>(from) - reinterpret_cast<size_t>(to),
           line.input_step,
           reinterpret_cast<size_t>(values) + length,
           reinterpret_cast<size_t>(weights) + length,
           to};
  MIDGE_ASSERT_STARTS_WITH(Job, minus_zero, difference, next_weight, first_index, end, from_to,
                           input_step, values, weights, to);
  MIDGE_JOB_POINTER(Job, r0) = &job;
  // clang-format off
  __asm__ volatile(
      MIDGE_V6M_ENTER
      "   ldm   r0!, {r1-r6}      \n"
      "   mov   r8, r1            \n"
      "   mov   lr, r2            \n"
      "   mov   r10, r3           \n"
      "   mov   r11, r4           \n"
      "   mov   r12, r5           \n"
      "   ldm   r0!, {r4-r7}      \n"
      "1: ldr   r0, [sp]          \n"
      "   ldr   r0, [r0, #%c[from_to]] \n"
      "   ldr   r2, [r7, r0]      \n"
      "   mov   r3, r11           \n"
      "2: ldrsb r0, [r5, r3]      \n"
      "   ldrsb r1, [r6, r3]      \n"
      "   add   r0, r8            \n"
      "   muls  r0, r1, r0        \n"
      "   adds  r2, r0            \n"
      "   add   r6, lr            \n"
      "   adds  r3, r4            \n"
      "   bne   2b                \n"
      "   stm   r7!, {r2}         \n"
      "   adds  r5, #1            \n"
      "   add   r6, r10           \n"
      "   cmp   r7, r12           \n"
      "   bne   1b                \n"
      MIDGE_V6M_LEAVE
      :
      : "l"(r0), MIDGE_OFFSET(Job, from_to)
      : MIDGE_V6M_CLOBBERS);
  // clang-format on
}

#endif

MIDGE_HEADER_OF(LineAdder)

}  // namespace midge::armv6m
