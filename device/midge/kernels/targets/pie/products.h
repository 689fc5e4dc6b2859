// The inner loops of the ESP32-S3's convolution: a filter's products with a tile of patches.
//
// There is one accumulator, ACCX, so the only load that outputs can share is the filter's. As much
// of it as fits stays in registers, and an instruction then both multiplies 16 values of the patch
// and loads 16 more. Two registers take the patch in turn, so that none is used straight after its
// load, which would stall. That is why a patch has one vector or an even number of them.
//
//   up to 6 vectors   q0 to q5  the filter
//   more              q0 to q3  its first four vectors     q4, q5  the others, as they pass
//   always            q6, q7    the patch
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/targets/pie/assembly.h"
#include "midge/kernels/targets/pie/channel.h"
#include "midge/kernels/targets/pie/mat_vec.h"
#include "midge/kernels/targets/pie/mover.h"

namespace midge::pie {

// The bytes that a patch takes, and an aligned filter. The filter ends with zeros, so the patch
// may end with anything.
constexpr int32_t padded_depth(int32_t depth) {
  return depth <= kVectorBytes ? kVectorBytes : (depth + 31) & -32;
}

// How far past the last patch the loops load.
constexpr int32_t kLookAheadBytes = 2 * kVectorBytes;

#if MIDGE_BUILDS_PIE

struct Products {
  const ConvParams<int8_t>& p;
  int32_t depth;
  const Channel* channels;
  const int8_t* filters;
  int8_t* aligned_filter;  // Where each filter is copied first. Null if they need no copy.
  const int8_t* patches;
};

namespace detail {

MIDGE_NOINLINE inline void multiply_unusual(const Products& job, const Channel& channel,
                                            const int8_t* filter, int32_t pixels, int8_t* output) {
  const MatrixBlock row = {0, 1, job.depth, 0};
  channel.write_unusual(job.p, pixels, output, [&](int32_t pixel) {
    int32_t sum = 0;
    MatVec::add(job.patches + pixel * padded_depth(job.depth), 0, filter, row, &sum);
    return sum;
  });
}

// kHeld vectors of the filter stay in registers. With kStreams, `pairs` pairs of vectors follow.
template <int kHeld, bool kStreams, bool kIsSigned>
MIDGE_ALWAYS_INLINE void multiply_quickly(const Channel& channel, const int8_t* filter,
                                          const int8_t* patch, int32_t pairs, int32_t pixels,
                                          int8_t* output, int32_t step) {
  int32_t rounding = channel.shift_in_low_bits();
  int32_t sum = 0;
  int32_t spare = 0;
  // clang-format off
  __asm__ volatile(
      "   .irp i, 0, 1, 2, 3, 4, 5                                 \n"
      "   .if \\i < %[held]                                        \n"
      "   ee.vld.128.ip            q\\i, %[filter], 16             \n"
      "   .endif                                                   \n"
      "   .endr                                                    \n"
      "   ee.vld.128.ip            q6, %[patch], 16                \n"
      "   .if %[held] > 1                                          \n"
      "   ee.vld.128.ip            q7, %[patch], 16                \n"
      "   .endif                                                   \n"
      "   ssr                      %[rounding]                     \n"
      "   srai                     %[rounding], %[rounding], 5     \n"
      "   sub                      %[output], %[output], %[step]   \n"
      "   .if %[streams]                                           \n"
      "   mull                     %[pixels], %[pixels], %[step]   \n"
      "   add                      %[pixels], %[pixels], %[output] \n"
      "   .else                                                    \n"
      "   loop                     %[pixels], 3f                   \n"
      "   .endif                                                   \n"

      "1: ee.zero.accx                                             \n"
      "   .irp i, 0, 1, 2, 3, 4, 5                                 \n"
      "   .if (\\i < %[held]) && (\\i & 1) == 0                    \n"
      "   ee.vmulas.s8.accx.ld.ip  q6, %[patch], 16, q6, q\\i      \n"
      "   .elseif \\i < %[held]                                    \n"
      "   ee.vmulas.s8.accx.ld.ip  q7, %[patch], 16, q7, q\\i      \n"
      "   .endif                                                   \n"
      "   .endr                                                    \n"
      "   .if %[streams]                                           \n"
      "   mov                      %[spare], %[filter]             \n"
      "   loop                     %[pairs], 2f                    \n"
      "   ee.vld.128.ip            q4, %[spare], 16                \n"
      "   ee.vld.128.ip            q5, %[spare], 16                \n"
      "   ee.vmulas.s8.accx.ld.ip  q6, %[patch], 16, q6, q4        \n"
      "   ee.vmulas.s8.accx.ld.ip  q7, %[patch], 16, q7, q5        \n"
      "   .endif                                                   \n"
      "2: add                      %[output], %[output], %[step]   \n"
      "   ee.srs.accx              %[sum], %[no_shift], 0          \n"
      MIDGE_PIE_SCALE_AND_ROUND
      "   sra                      %[sum], %[sum]                  \n"
      "   clamps                   %[sum], %[sum], 7               \n"
      "   s8i                      %[sum], %[output], 0            \n"
      "   .if %[streams]                                           \n"
      "   bne                      %[output], %[pixels], 1b        \n"
      "   .endif                                                   \n"
      "3:                                                          \n"
      : [filter] "+&r"(filter), [patch] "+&r"(patch), [output] "+&r"(output),
        [pixels] "+&r"(pixels), [rounding] "+&r"(rounding), [sum] "=&r"(sum), [spare] "=&r"(spare)
      : [bias] "r"(channel.four_biases()), [mantissa] "r"(channel.mantissa()), [step] "r"(step),
        [pairs] "r"(kStreams ? pairs : 0), [no_shift] "r"(0),
        [held] "i"(kHeld), [streams] "i"(int{kStreams}),
        [is_signed] "i"(int{kIsSigned})
      : MIDGE_XTENSA_CLOBBERS);
  // clang-format on
}

MIDGE_NOINLINE inline const int8_t* align_filter(const Products& job, const int8_t* filter) {
  copy_padded(job.aligned_filter, filter, job.depth);
  return job.aligned_filter;
}

template <int kHeld, bool kStreams, bool kIsSigned>
MIDGE_NOINLINE void multiply_tile(const Products& job, int32_t filter_step, int32_t pixels,
                                  int8_t* output) {
  const int32_t count = job.p.out_channels;
  const int32_t pairs = (padded_depth(job.depth) >> 5) - 2;
  const int8_t* filter = job.filters;
  const Channel* channel = job.channels;
  for (int8_t* const end = output + count; output != end;
       ++output, ++channel, filter += filter_step) {
    if (MIDGE_RARELY(!channel->is_quick())) {
      multiply_unusual(job, *channel, filter, pixels, output);
      continue;
    }
    const int8_t* aligned = job.aligned_filter == nullptr ? filter : align_filter(job, filter);
    multiply_quickly<kHeld, kStreams, kIsSigned>(*channel, aligned, job.patches, pairs, pixels,
                                                 output, count);
  }
}

}  // namespace detail

// Gives every channel of `pixels` outputs. The filters lie `filter_step` apart.
using MultiplyTile = void (*)(const Products& job, int32_t filter_step, int32_t pixels,
                              int8_t* output);

template <bool kIsSigned>
MIDGE_ALWAYS_INLINE MultiplyTile multiply_tile_for(int32_t depth) {
  if (depth <= 1 * kVectorBytes) return detail::multiply_tile<1, false, kIsSigned>;
  if (depth <= 2 * kVectorBytes) return detail::multiply_tile<2, false, kIsSigned>;
  if (depth <= 4 * kVectorBytes) return detail::multiply_tile<4, false, kIsSigned>;
  if (depth <= 6 * kVectorBytes) return detail::multiply_tile<6, false, kIsSigned>;
  return detail::multiply_tile<4, true, kIsSigned>;
}

#endif

}  // namespace midge::pie
