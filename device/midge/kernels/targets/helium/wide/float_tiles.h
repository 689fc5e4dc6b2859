// The Tiles of drivers/direct_conv.h for Helium.
//
// A vector holds one pixel's four channels, so no sum has to be added across lanes, which Helium
// cannot do for floats. The weights stay in place: a gather takes one from each of the four
// filters, and every pixel multiplies that vector by one of its values.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/drivers/direct_conv.h"
#include "midge/kernels/targets/helium/assembly.h"

namespace midge::helium {

struct FloatTiles {
  static constexpr Isa kIsa = Isa::kHeliumFloat;
  static constexpr int32_t kPixels = 4;
  static constexpr bool kHasHalfTiles = false;

  template <int kCount>
  static void multiply(const drivers::FloatTile& tile);
};

#if MIDGE_BUILDS_HELIUM_FLOAT

// The pixels are at r1 to r4, with their sums in q0 to q3. q4 has the addresses of the weights that
// were read last, and q5 and q6 the weights of a step, which takes two values of each run.
template <int kCount>
MIDGE_ALWAYS_INLINE void FloatTiles::multiply(const drivers::FloatTile& tile) {
  using drivers::FloatTile;
  MIDGE_ASSERT_STARTS_WITH(FloatTile, values, pixel_step, filters, filter_step, bias, lines);
  MIDGE_ASSERT_IN_A_ROW(FloatTile, value_skip, filter_skip);
  MIDGE_ASSERT_IN_A_ROW(FloatTile, output, output_step);
  MIDGE_ASSERT_IN_A_ROW(FloatTile, limits.min, limits.max);
  // clang-format off
  __asm__ volatile(
      "   .macro       others instruction:vararg            \n"
      "   .if          %c[count] > 1                        \n"
      "   \\instruction                                     \n"
      "   .endif                                            \n"
      "   .endm                                             \n"
      "   ldm          %[tile], {r1, r4, r5, r6, r10, r11}  \n"
      "   movs         r2, #0                               \n"
      "   vidup.u32    q4, r2, #1                           \n"
      "   subs         r5, #4                               \n"
      "   vldrw.32     q0, [r10]                            \n"
      "   vmul.i32     q4, q4, r6                           \n"
      "   others add   r2, r1, r4                           \n"
      "   others vmov  q1, q0                               \n"
      "   others add   r3, r2, r4                           \n"
      "   others vmov  q2, q0                               \n"
      "   others add   r4, r3, r4                           \n"
      "   others vmov  q3, q0                               \n"
      "   ldr          r12, [%[tile], %[length]]            \n"
      "1: vadd.i32     q4, q4, r5                           \n"
      "   lsrs         lr, r12, #1                          \n"  // The carry says that it is odd.
      "   wls          lr, lr, 3f                           \n"
      "2: vldrw.32     q5, [q4, #4]!                        \n"
      "   ldrd         r5, r6, [r1], #8                     \n"
      "   vfma.f32     q0, q5, r5                           \n"
      "   vldrw.32     q6, [q4, #4]!                        \n"
      "   others ldrd  r8, r10, [r2], #8                    \n"
      "   others vfma.f32 q1, q5, r8                        \n"
      "   vfma.f32     q0, q6, r6                           \n"
      "   others ldrd  r5, r6, [r3], #8                     \n"
      "   others vfma.f32 q1, q6, r10                       \n"
      "   others ldrd  r8, r10, [r4], #8                    \n"
      "   others vfma.f32 q2, q5, r5                        \n"
      "   others vfma.f32 q3, q5, r8                        \n"
      "   others vfma.f32 q2, q6, r6                        \n"
      "   others vfma.f32 q3, q6, r10                       \n"
      "   le           lr, 2b                               \n"
      "3: bcc          4f                                   \n"
      "   vldrw.32     q5, [q4, #4]!                        \n"
      "   ldr          r5, [r1], #4                         \n"
      "   vfma.f32     q0, q5, r5                           \n"
      "   others ldr   r5, [r2], #4                         \n"
      "   others vfma.f32 q1, q5, r5                        \n"
      "   others ldr   r5, [r3], #4                         \n"
      "   others vfma.f32 q2, q5, r5                        \n"
      "   others ldr   r5, [r4], #4                         \n"
      "   others vfma.f32 q3, q5, r5                        \n"
      "4: ldrd         r6, r5, [%[tile], %[value_skip]]     \n"
      "   add          r1, r6                               \n"
      "   others add   r2, r6                               \n"
      "   others add   r3, r6                               \n"
      "   others add   r4, r6                               \n"
      "   subs         r11, #1                              \n"
      "   bne          1b                                   \n"
      "   ldrd         r3, r4, [%[tile], %[min]]            \n"
      "   vdup.32      q4, r3                               \n"
      "   ldrd         r1, r2, [%[tile], %[output]]         \n"
      "   vdup.32      q5, r4                               \n"
      "   .irp         pixel, 0, 1, 2, 3                    \n"
      "   .if          \\pixel < %c[count]                  \n"
      MIDGE_HELIUM_CLAMP_FLOATS("q\\pixel", "q4", "q5")
      "   vstrw.32     q\\pixel, [r1]                       \n"
      "   others add   r1, r2                               \n"
      "   .endif                                            \n"
      "   .endr                                             \n"
      "   .purgem      others                               \n"
      :
      : [tile] "r"(&tile), [count] "i"(kCount), MIDGE_OFFSET(FloatTile, length),
        MIDGE_OFFSET(FloatTile, value_skip), MIDGE_OFFSET(FloatTile, output),
        [min] "i"(offsetof(FloatTile, limits.min))
      : "r1", "r2", "r3", "r4", "r5", "r6", "r8", "r10", "r11", "r12", "q0", "q1", "q2", "q3", "q4",
        "q5", "q6", MIDGE_HELIUM_STATE);
  // clang-format on
}

#endif

MIDGE_HEADER_OF(FloatTiles)

}  // namespace midge::helium
