// The Tiles of drivers/direct_conv.h for Arm's scalar FPU, whose 32 registers hold four pixels.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/job_layout.h"
#include "midge/kernels/drivers/direct_conv.h"
#include "midge/kernels/targets/arm_dsp/wide/float_mat_vec.h"
#include "midge/kernels/targets/arm_dsp/wide/fpu.h"
#include "midge/kernels/targets/scalar/float_tiles.h"

namespace midge::arm_dsp {

struct FloatTiles : scalar::FloatTiles {
  static constexpr Isa kIsa = Isa::kArmDsp;
  static constexpr int32_t kPixels = 4;

#if MIDGE_BUILDS_ARM_FPU
  template <int kCount, int kChannels = 4>
  MIDGE_ALWAYS_INLINE static void multiply(const drivers::FloatTile& tile) {
    if constexpr (kCount == 1) {
      multiply_one(tile);
    } else {
      multiply_four<kChannels>(tile);
    }
  }

 private:
  MIDGE_ALWAYS_INLINE static void multiply_one(const drivers::FloatTile& tile) {
    float sums[4] = {tile.bias[0], tile.bias[1], tile.bias[2], tile.bias[3]};
    const float* values = tile.values;
    const float* filters = tile.filters;
    for (int32_t lines = tile.lines; lines > 0; --lines) {
      add_four_rows(values, filters, tile.filter_step >> 2, tile.length, sums);
      values = moved_by_bytes(values + tile.length, tile.value_skip);
      filters = moved_by_bytes(filters + tile.length, tile.filter_skip);
    }
    tile.limits.store(sums, tile.output);
  }

  // A step takes two values of each run:
  //
  //   filters at r5, r6, r8, r10   s0 s1, s2 s3, s4 s5, s6 s7
  //   pixels at r1 to r4           s8 s9, one pixel after the other
  //   products                     s12 to s15
  //   sums                         s16 to s19 for the first pixel, and so on to s31
  //
  // A half tile leaves out what is marked `whole`.
  template <int kChannels>
  MIDGE_ALWAYS_INLINE static void multiply_four(const drivers::FloatTile& tile) {
    using drivers::FloatTile;
    MIDGE_ASSERT_STARTS_WITH(FloatTile, values, pixel_step, filters, filter_step, bias, lines);
    MIDGE_ASSERT_IN_A_ROW(FloatTile, value_skip, filter_skip);
    MIDGE_ASSERT_IN_A_ROW(FloatTile, output, output_step);
    asm volatile(R"(
      .macro whole instruction:vararg
        .if %c[channels] == 4
          \instruction
        .endif
      .endm
      .macro move_sums instruction, address, a, b, d
        .if %c[channels] == 4
          \instruction \address, {\a-\d}
        .else
          \instruction \address, {\a-\b}
        .endif
      .endm
      .macro each_pixel do
        \do r1, s16, s17, s18, s19
        \do r2, s20, s21, s22, s23
        \do r3, s24, s25, s26, s27
        \do r4, s28, s29, s30, s31
      .endm
      .macro products x, w0, w1, w2, w3, a, b, c, d
        vmul.f32 s12, \x, \w0
        vmul.f32 s13, \x, \w1
        whole vmul.f32 s14, \x, \w2
        whole vmul.f32 s15, \x, \w3
        vadd.f32 \a, \a, s12
        vadd.f32 \b, \b, s13
        whole vadd.f32 \c, \c, s14
        whole vadd.f32 \d, \d, s15
      .endm
      .macro start pixel, a, b, c, d
        move_sums vldmia, r10, \a, \b, \d
      .endm
      .macro add_two pixel, a, b, c, d
        vldmia \pixel!, {s8-s9}
        products s8, s0, s2, s4, s6, \a, \b, \c, \d
        products s9, s1, s3, s5, s7, \a, \b, \c, \d
      .endm
      .macro add_one pixel, a, b, c, d
        vldmia \pixel!, {s8}
        products s8, s0, s2, s4, s6, \a, \b, \c, \d
      .endm
      .macro store pixel, a, b, c, d
        move_sums vstmia, r1, \a, \b, \d
        add r1, r1, r2
      .endm
      @ Neither condition holds for a NaN, which therefore stays.
      .macro limit is_finite, end, beyond
        ldrb r3, [%[tile], \is_finite]
        cmp r3, #0
        beq 5f
        vldr s0, [%[tile], \end]
        .irp sum, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
          .if (\sum & 3) < %c[channels]
            vcmp.f32 s\sum, s0
            vmrs APSR_nzcv, fpscr
            it \beyond
            vmov\beyond\().f32 s\sum, s0
          .endif
        .endr
      5:
      .endm

      ldm %[tile], {r1, r4, r5, r6, r10, r11}
      each_pixel start
      add r2, r1, r4
      add r3, r2, r4
      add r4, r3, r4
      add r8, r5, r6, lsl #1
      add r10, r8, r6
      add r6, r5, r6
    1:
      ldr r12, [%[tile], %[length]]
      subs r12, r12, #2
      blt 3f
    2:
      vldmia r5!, {s0-s1}
      vldmia r6!, {s2-s3}
      whole vldmia r8!, {s4-s5}
      whole vldmia r10!, {s6-s7}
      each_pixel add_two
      subs r12, r12, #2
      bge 2b
    3:
      tst r12, #1
      beq 4f
      vldmia r5!, {s0}
      vldmia r6!, {s2}
      whole vldmia r8!, {s4}
      whole vldmia r10!, {s6}
      each_pixel add_one
    4:
      subs r11, r11, #1
      beq 6f
      ldrd r12, lr, [%[tile], %[value_skip]]
      .irp pixel, r1, r2, r3, r4
        add \pixel, \pixel, r12
      .endr
      .irp filter, r5, r6, r8, r10
        add \filter, \filter, lr
      .endr
      b 1b
    6:
      limit %[has_min], %[min], mi
      limit %[has_max], %[max], gt
      ldrd r1, r2, [%[tile], %[output]]
      each_pixel store
      .irp name, whole, move_sums, each_pixel, products, start, add_two, add_one, store, limit
        .purgem \name
      .endr
    )"
                 :
                 : [tile] "r"(&tile), [channels] "i"(kChannels), MIDGE_OFFSET(FloatTile, length),
                   MIDGE_OFFSET(FloatTile, value_skip),
                   MIDGE_OFFSET(FloatTile, output), [min] "i"(offsetof(FloatTile, limits.min)),
                   [max] "i"(offsetof(FloatTile, limits.max)),
                   [has_min] "i"(offsetof(FloatTile, limits.has_min)),
                   [has_max] "i"(offsetof(FloatTile, limits.has_max))
                 : "r1", "r2", "r3", "r4", "r5", "r6", "r8", "r10", "r11", "r12", "lr",
                   MIDGE_FPU_S0_TO_S7, MIDGE_FPU_S8_TO_S15, "d8", "d9", "d10", "d11", "d12", "d13",
                   "d14", "d15", "cc", "memory");
  }
#endif
};

MIDGE_HEADER_OF(FloatTiles)

}  // namespace midge::arm_dsp
