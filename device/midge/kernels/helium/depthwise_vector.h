// The inner loop of int8 depthwise convolution: 16 outputs, through any list of taps.
//
// Helium cannot multiply two vectors and accumulate by lane, and widening to 32 bits costs more
// than the products. So products stay in 16 bits, where two can be added as long as no weight is
// -128, and only their sum is widened:
//
//   bytes       0  1  2  3  4  5  6  7 ...
//   vmullb      0     2     4     6          low halves -> q0, high halves -> q2
//   vmullt         1     3     5     7       low halves -> q1, high halves -> q3
//
// The even bytes pair taps 0+1, 2+3... and the odd bytes 1+2, 3+4..., so that only one vector of
// products is waiting at a time and all fits eight registers.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/helium/assembly.h"
#include "midge/kernels/helium/quads.h"

namespace midge::helium {

constexpr int32_t kVectorBytes = 16;

// The constants of byte 4 * i + j of a vector are in lane i of biases[j] and scales[j].
struct VectorConstants {
  int32_t biases[4][4];  // With the input's zero point folded in.
  QuadScales scales[4];
};

#if MIDGE_BUILDS_HELIUM

// What stays the same from one vector to the next. The assembly reads it in pairs.
struct DepthwiseJob {
  const int8_t* const* taps;  // Where each tap reads, before the offset of the vector.
  int32_t tap_count;
  int32_t one;
  int32_t zero;
  int32_t min;
  int32_t max;
  int32_t bytes;  // How much of a partial vector is input and output.
};

// Loads a tap's values into q4 and its weights into q5.
#define MIDGE_HELIUM_LOAD_TAP(pointer)            \
  "   vldrb.8      q5, [%[weights]]           \n" \
  "   add          " pointer                      \
  ", %[offset]     \n"                            \
  "   add          %[weights], %[weight_step] \n" \
  "   .if %c[is_partial]                      \n" \
  "   vpst                                    \n" \
  "   vldrbt.8     q4, [" pointer                 \
  "]          \n"                                 \
  "   .else                                   \n" \
  "   vldrb.8      q4, [" pointer                 \
  "]          \n"                                 \
  "   .endif                                  \n"

// Adds the halves of q6 to two sums. The high half is (q6 * 2^15 * 2) >> 32.
#define MIDGE_HELIUM_WIDEN(low, high)             \
  "   vmovlb.s16   q7, q6                     \n" \
  "   vqdmlah.s32  " high                         \
  ", q6, %[two_to_15] \n"                         \
  "   vadd.i32     " low ", " low ", q7       \n"

#define MIDGE_HELIUM_RESCALE(sums)                \
  "   vldrw.32     q4, [%[constants]], #16    \n" \
  "   vqrdmulh.s32 " sums ", " sums               \
  ", q4     \n"                                   \
  "   vqdmlah.s32  " sums ", " sums               \
  ", %[a]   \n"                                   \
  "   vldrb.s32    q5, [%[constants]], #4     \n" \
  "   vrshl.s32    " sums ", " sums ", q5     \n"

// Gives output[0..15], and moves `constants` on to the next. Tap t reads job.taps[t] + offset and
// weights + t * weight_step.
template <bool kPartial>
MIDGE_ALWAYS_INLINE void convolve_vector(const DepthwiseJob& job, size_t offset,
                                         const int8_t* weights, size_t weight_step,
                                         const VectorConstants*& constants, int8_t* output) {
  const void* taps = nullptr;
  int32_t a = 0;
  int32_t b = 0;
  // clang-format off
  __asm__ volatile(
      "   .if %c[is_partial]                          \n"
      "   ldr          %[a], [%[job], #%c[bytes]]     \n"
      "   vctp.8       %[a]                           \n"
      "   .endif                                      \n"
      "   ldrd         %[taps], lr, [%[job]]          \n"
      "   vldrw.32     q0, [%[constants]], #16        \n"
      "   vldrw.32     q1, [%[constants]], #16        \n"
      "   vldrw.32     q2, [%[constants]], #16        \n"
      "   vldrw.32     q3, [%[constants]], #16        \n"
      "   vmov.i32     q6, #0                         \n"
      "   lsrs         lr, lr, #1                     \n"
      "   bcc          1f                             \n"
      // An odd count of taps starts with one alone.
      "   ldr          %[a], [%[taps]], #4            \n"
      MIDGE_HELIUM_LOAD_TAP("%[a]")
      "   vmullt.s8    q6, q4, q5                     \n"
      MIDGE_HELIUM_WIDEN("q1", "q3")
      "   vmullb.s8    q6, q4, q5                     \n"
      "1: wls          lr, lr, 3f                     \n"
      "2: ldrd         %[a], %[b], [%[taps]], #8      \n"
      MIDGE_HELIUM_LOAD_TAP("%[a]")
      "   vmullb.s8    q7, q4, q5                     \n"
      "   vadd.i16     q6, q6, q7                     \n"
      MIDGE_HELIUM_WIDEN("q0", "q2")
      "   vmullt.s8    q6, q4, q5                     \n"
      MIDGE_HELIUM_LOAD_TAP("%[b]")
      "   vmullt.s8    q7, q4, q5                     \n"
      "   vadd.i16     q6, q6, q7                     \n"
      MIDGE_HELIUM_WIDEN("q1", "q3")
      "   vmullb.s8    q6, q4, q5                     \n"
      "   le           lr, 2b                         \n"
      "3:                                             \n"
      MIDGE_HELIUM_WIDEN("q0", "q2")
      "   ldrd         %[a], %[b], [%[job], #%c[one]] \n"  // And the zero point.
      MIDGE_HELIUM_RESCALE("q0")
      MIDGE_HELIUM_RESCALE("q1")
      MIDGE_HELIUM_RESCALE("q2")
      MIDGE_HELIUM_RESCALE("q3")
      // Narrowing interleaves the lanes, back into the order of the bytes.
      "   vqmovnb.s32  q0, q0                         \n"
      "   vqmovnt.s32  q0, q2                         \n"
      "   vqmovnb.s32  q1, q1                         \n"
      "   vqmovnt.s32  q1, q3                         \n"
      "   vqadd.s16    q0, q0, %[b]                   \n"
      "   vqadd.s16    q1, q1, %[b]                   \n"
      "   ldrd         %[a], %[b], [%[job], #%c[min]] \n"  // And the maximum.
      "   vqmovnb.s16  q0, q0                         \n"
      "   vqmovnt.s16  q0, q1                         \n"
      "   vdup.8       q4, %[a]                       \n"
      "   vmax.s8      q0, q0, q4                     \n"
      "   vdup.8       q4, %[b]                       \n"
      "   vmin.s8      q0, q0, q4                     \n"
      "   .if %c[is_partial]                          \n"
      "   vpst                                        \n"
      "   vstrbt.8     q0, [%[output]]                \n"
      "   .else                                       \n"
      "   vstrb.8      q0, [%[output]]                \n"
      "   .endif                                      \n"
      : [constants] "+&l"(constants), [weights] "+&r"(weights), [taps] "=&r"(taps), [a] "=&r"(a),
        [b] "=&r"(b)
      : [job] "r"(&job), [offset] "r"(offset), [weight_step] "r"(weight_step),
        [output] "r"(output), [two_to_15] "r"(1 << 15), [is_partial] "n"(kPartial ? 1 : 0),
        [one] "n"(offsetof(DepthwiseJob, one)), [min] "n"(offsetof(DepthwiseJob, min)),
        [bytes] "n"(offsetof(DepthwiseJob, bytes))
      : MIDGE_HELIUM_VECTORS, MIDGE_HELIUM_STATE);
  // clang-format on
}

#undef MIDGE_HELIUM_LOAD_TAP
#undef MIDGE_HELIUM_WIDEN
#undef MIDGE_HELIUM_RESCALE

#endif

}  // namespace midge::helium
