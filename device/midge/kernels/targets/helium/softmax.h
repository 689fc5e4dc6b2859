// The passes of drivers::Softmax for Helium, which gathers four exponentials at a time.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/targets/helium/assembly.h"
#include "midge/kernels/targets/scalar/softmax.h"

namespace midge::helium {

struct SoftmaxPasses : scalar::SoftmaxPasses {
  static constexpr Isa kIsa = Isa::kHelium;

#if MIDGE_BUILDS_HELIUM
  MIDGE_NOINLINE static int32_t largest(const int8_t* row, int32_t count) {
    int32_t largest = INT8_MIN;
    // clang-format off
    __asm__ volatile(
        "   dlstp.8      lr, %[count]                 \n"
        "1: vldrb.8      q0, [%[row]], #16            \n"
        "   vmaxv.s8     %[largest], q0               \n"
        "   letp         lr, 1b                       \n"
        : [row] "+&l"(row), [largest] "+&r"(largest)
        : [count] "r"(count)
        : "q0", MIDGE_HELIUM_STATE);
    // clang-format on
    return largest;
  }

  MIDGE_NOINLINE static uint32_t sum(const int32_t* table, int32_t largest, const int8_t* row,
                                     int32_t count) {
    uint32_t sum = 0;
    // clang-format off
    __asm__ volatile(
        "   vdup.32      q2, %[largest]               \n"
        "   mov          r12, #0                      \n"
        "   dlstp.32     lr, %[count]                 \n"
        "1: vldrb.s32    q0, [%[row]], #4             \n"
        "   vsub.i32     q0, q2, q0                   \n"
        "   vldrw.u32    q1, [%[table], q0, uxtw #2]  \n"
        "   vrshr.u32    q1, q1, #%c[bits]            \n"
        "   vaddva.u32   r12, q1                      \n"
        "   letp         lr, 1b                       \n"
        "   mov          %[sum], r12                  \n"
        : [row] "+&l"(row), [sum] "=r"(sum)
        : [table] "r"(table), [largest] "r"(largest), [count] "r"(count),
          [bits] "n"(GapExponential::kSumIntegerBits)
        : "r12", "q0", "q1", "q2", MIDGE_HELIUM_STATE);
    // clang-format on
    return sum;
  }

  MIDGE_NOINLINE static void share_out(const int32_t* table, int32_t largest, Reciprocal share,
                                       const int8_t* row, int32_t count, int8_t* output) {
    // clang-format off
    __asm__ volatile(
        "   vdup.32      q2, %[largest]               \n"
        "   vmov.i32     q3, #255                     \n"
        "   dlstp.32     lr, %[count]                 \n"
        "1: vldrb.s32    q0, [%[row]], #4             \n"
        "   vsub.i32     q0, q2, q0                   \n"
        "   vldrw.u32    q1, [%[table], q0, uxtw #2]  \n"
        "   vqrdmulh.s32 q1, q1, %[mantissa]          \n"
        "   vrshl.u32    q1, %[shift]                 \n"
        "   vmin.u32     q1, q1, q3                   \n"
        "   vadd.i32     q1, q1, %[zero]              \n"
        "   vstrb.32     q1, [%[output]], #4          \n"
        "   letp         lr, 1b                       \n"
        : [row] "+&l"(row), [output] "+&l"(output)
        : [table] "r"(table), [largest] "r"(largest), [count] "r"(count), [zero] "r"(INT8_MIN),
          [mantissa] "r"(share.mantissa), [shift] "r"(-share.exponent)
        : "q0", "q1", "q2", "q3", MIDGE_HELIUM_STATE);
    // clang-format on
  }
#endif
};

MIDGE_HEADER_OF(SoftmaxPasses)

}  // namespace midge::helium
