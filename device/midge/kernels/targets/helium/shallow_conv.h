// Int8 convolution for Helium where a filter fits one vector, as in the first layers of a vision
// network. Four filters and their constants stay in registers while the pixels go by. That leaves
// no register for a clamp, so this kernel takes the usual layer, whose outputs only saturate.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/targets/helium/assembly.h"
#include "midge/kernels/targets/helium/conv.h"
#include "midge/kernels/targets/helium/quads.h"

namespace midge::helium {

struct ShallowCore : ConvCore {
  static constexpr int32_t kTilePixels = 24;

  static bool accepts(const Params& p, const ConvConstants<Types>& constants) {
    return p.depth() <= 16 && p.window.output_pixels() >= 8 && p.clamp.min == -128 &&
           p.clamp.max == 127 && ConvCore::accepts(p, constants);
  }

  static void multiply(const Group& group, const int8_t* patches, int32_t pixels, int8_t* output);
};

struct ShallowConv : drivers::PatchConv<ShallowCore> {};

#if MIDGE_BUILDS_HELIUM

namespace detail {

struct ShallowJob {
  int32_t pixels;         // r4
  const int8_t* patches;  // r5
  int32_t depth;          // r8
  int32_t pixel_bytes;    // r10
  int32_t zero;           // r11
  int32_t one;            // r12
};
MIDGE_ASSERT_STARTS_WITH(ShallowJob, pixels, patches, depth, pixel_bytes, zero, one);

// The filters are q0 to q3, and the sums r0, r4, r2 and r6.
template <bool kSigned>
MIDGE_NOINLINE void multiply_shallow(const ConvCore::Group& group, const int8_t* patches,
                                     int32_t pixels, int8_t* output) {
  const int32_t channels = group.channels;
  const Quad* quad = static_cast<const Quad*>(group.table) + group.index * quad_count(channels);
  const int8_t* const filters = group.weights + group.index * channels * group.depth;
  const ShallowJob job = {pixels, patches, group.depth, group.p.out_channels, group.p.output_zero,
                          1};
  for (int32_t first = 0;; first = lesser(first + kQuad, channels - kQuad), ++quad) {
    register const void* r0 __asm__("r0") = &job;
    register const Quad* r1 __asm__("r1") = quad;
    register const int8_t* r2 __asm__("r2") = filters + first * job.depth;
    register int8_t* r3 __asm__("r3") = output + first;
    // clang-format off
    __asm__ volatile(
        "   ldm          r0, {r4, r5, r8, r10-r12} \n"
        "   vctp.8       r8                        \n"
        "   .irp         filter, q0, q1, q2, q3    \n"
        "   vpst                                   \n"
        "   vldrbt.8     \\filter, [r2]            \n"
        "   add          r2, r8                    \n"
        "   .endr                                  \n"
        "   vldrw.32     q6, [r1, #%c[mantissas]]  \n"
        "   vldrb.s32    q7, [r1, #%c[shifts]]     \n"
        "   dls          lr, r4                    \n"
        "1: vpst                                   \n"
        "   vldrbt.8     q4, [r5]                  \n"
        "   ldm          r1, {r0, r2, r4, r6}      \n"
        "   vmladava.s8  r0, q4, q0                \n"
        "   vmladava.s8  r2, q4, q2                \n"
        "   vmladava.s8  r4, q4, q1                \n"
        "   vmladava.s8  r6, q4, q3                \n"
        "   add          r5, r8                    \n"
        "   vmov         q5[2], q5[0], r0, r2      \n"
        "   vmov         q5[3], q5[1], r4, r6      \n"
        "   vqrdmulh.s32 q5, q5, q6                \n"
        "   .if %c[is_signed]                      \n"
        "   vqdmlah.s32  q5, q5, r12               \n"
        "   .endif                                 \n"
        "   vrshl.s32    q5, q5, q7                \n"
        "   vadd.i32     q5, q5, r11               \n"
        "   vqmovnb.s32  q5, q5                    \n"
        "   vqmovnb.s16  q5, q5                    \n"
        "   vstrb.32     q5, [r3]                  \n"
        "   add          r3, r10                   \n"
        "   le           lr, 1b                    \n"
        : "+r"(r0), "+r"(r2), "+r"(r3)
        : "r"(r1), [is_signed] "n"(kSigned ? 1 : 0), MIDGE_HELIUM_QUAD_SCALES
        : "r4", "r5", "r6", "r8", "r10", "r11", "r12", MIDGE_HELIUM_VECTORS, MIDGE_HELIUM_STATE);
    // clang-format on
    if (first == channels - kQuad) return;
  }
}

}  // namespace detail

MIDGE_NOINLINE inline void ShallowCore::multiply(const Group& group, const int8_t* patches,
                                                 int32_t pixels, int8_t* output) {
  const auto multiply_tile =
      group.p.output_zero > -128 ? detail::multiply_shallow<true> : detail::multiply_shallow<false>;
  for (int32_t done = 0; done < pixels; done += kTilePixels) {
    multiply_tile(group, patches + done * group.depth, lesser(pixels - done, kTilePixels),
                  output + done * group.p.out_channels);
  }
}

#endif

MIDGE_HEADER_OF(ShallowConv)

}  // namespace midge::helium
