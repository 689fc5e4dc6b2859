// The 3x3 depthwise convolution for Armv6-M. It slides as scalar/depthwise_3x3.h does, but there
// are no registers for the weights. They are laid out as words, so that one ldm fetches a row of
// them together with where that row's input lies.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/armv6m/assembly.h"
#include "midge/kernels/armv6m/column_stage.h"
#include "midge/kernels/scalar/depthwise_3x3.h"

namespace midge::armv6m {

struct Slider {
  using Stage = ColumnStage::Exact;

  static constexpr Isa kIsa = Isa::kArmV6m;

  template <int kStride>
  static void slide(const scalar::Row3x3<ConvInt8>& row);
};

struct Depthwise3x3 : scalar::SlidingDepthwise<ConvInt8, Slider> {
  static bool accepts(const Params& p, const Constants& constants) {
    return SlidingDepthwise::accepts(p, constants) && ColumnStage::accepts(p, constants);
  }

  // The sums of one channel of a row, with up to two before them and one after that are not wanted.
  static int64_t scratch_bytes(const Params& p) { return (p.window.x.output + int64_t{3}) * 4; }
};

#if MIDGE_BUILDS_ARMV6M

namespace detail {

// The assembly reads these by position.
struct SlideJob {
  uint32_t saved_r7;
  int32_t minus_zero;
  int32_t pixel_bytes;
  int32_t end;    // The index after the last column.
  int32_t index;  // That of the first column, in each input row.
  int32_t* sums;
  int32_t bias;
  struct Row {
    const int8_t* input;
    int32_t weights[3];
  } rows[3];
};

// Registers: r0 walks job.rows, r1 is an input, r2 to r4 weights, r5 the index, r6 job.sums and r7
// the sum that a column finishes; r8 is -input_zero, r9 the pixel's bytes and r10 the end; r11 and
// r12 are the sums that are nearly done and started.
#define MIDGE_V6M_START_SLIDING       \
  MIDGE_V6M_ENTER                     \
  "   ldm   r0!, {r1-r3, r5, r6}  \n" \
  "   ldm   r0!, {r4}             \n" \
  "   mov   r8, r1                \n" \
  "   mov   r9, r2                \n" \
  "   mov   r10, r3               \n" \
  "   mov   r11, r4               \n" \
  "   mov   r12, r4               \n"

#define MIDGE_V6M_LOAD_ROW            \
  "   ldm   r0!, {r1-r4}          \n" \
  "   ldrsb r1, [r1, r5]          \n" \
  "   add   r1, r8                \n"

#define MIDGE_V6M_PRODUCT(weight, sum) \
  "   muls  " weight ", r1, " weight   \
  "\n"                                 \
  "   add   " sum ", " weight "      \n"

// clang-format off
#define MIDGE_V6M_WHOLE_ROW           \
  MIDGE_V6M_LOAD_ROW                  \
  MIDGE_V6M_PRODUCT("r2", "r12")      \
  MIDGE_V6M_PRODUCT("r3", "r11")      \
  MIDGE_V6M_PRODUCT("r4", "r7")

#define MIDGE_V6M_EDGES_OF_ROW        \
  MIDGE_V6M_LOAD_ROW                  \
  MIDGE_V6M_PRODUCT("r2", "r11")      \
  MIDGE_V6M_PRODUCT("r4", "r7")

#define MIDGE_V6M_MIDDLE_OF_ROW(at)   \
  "   ldr   r1, [r0, #" at "]     \n" \
  "   ldr   r3, [r0, #" at "+8]   \n" \
  "   ldrsb r1, [r1, r5]          \n" \
  "   add   r1, r8                \n" \
  MIDGE_V6M_PRODUCT("r3", "r11")

// Stores the sum of the window that ends at each column, then of the one that ends past the last.
MIDGE_ALWAYS_INLINE void slide_by_one(SlideJob& job) {
  register SlideJob* r0 __asm__("r0") = &job;
  __asm__ volatile(
      MIDGE_V6M_START_SLIDING
      "1: mov   r7, r11               \n"
      "   mov   r11, r12              \n"
      "   mov   r12, r4               \n"
      MIDGE_V6M_WHOLE_ROW
      MIDGE_V6M_WHOLE_ROW
      MIDGE_V6M_WHOLE_ROW
      "   stm   r6!, {r7}             \n"
      "   subs  r0, #52               \n"
      "   ldm   r0!, {r4}             \n"  // The bias.
      "   add   r5, r9                \n"
      "   cmp   r5, r10               \n"
      "   bne   1b                    \n"
      "   mov   r7, r11               \n"
      "   str   r7, [r6]              \n"
      MIDGE_V6M_LEAVE
      : "+l"(r0)
      :
      : MIDGE_V6M_CLOBBERS);
}

// Likewise, but columns take turns at the edges of two windows and in the middle of one.
template <bool kStartsInMiddle>
MIDGE_ALWAYS_INLINE void slide_by_two(SlideJob& job) {
  register SlideJob* r0 __asm__("r0") = &job;
  __asm__ volatile(
      MIDGE_V6M_START_SLIDING
      "   .if %c[starts_in_middle]    \n"
      "   b     2f                    \n"
      "   .endif                      \n"
      "1: mov   r7, r11               \n"
      "   mov   r11, r12              \n"
      MIDGE_V6M_EDGES_OF_ROW
      MIDGE_V6M_EDGES_OF_ROW
      MIDGE_V6M_EDGES_OF_ROW
      "   stm   r6!, {r7}             \n"
      "   subs  r0, #48               \n"
      "   add   r5, r9                \n"
      "   cmp   r5, r10               \n"
      "   beq   3f                    \n"
      "2:                             \n"
      MIDGE_V6M_MIDDLE_OF_ROW("0")
      MIDGE_V6M_MIDDLE_OF_ROW("16")
      MIDGE_V6M_MIDDLE_OF_ROW("32")
      "   add   r5, r9                \n"
      "   cmp   r5, r10               \n"
      "   bne   1b                    \n"
      "3: mov   r7, r11               \n"
      "   str   r7, [r6]              \n"
      MIDGE_V6M_LEAVE
      : "+l"(r0)
      : [starts_in_middle] "n"(kStartsInMiddle ? 1 : 0)
      : MIDGE_V6M_CLOBBERS);
}
// clang-format on

#undef MIDGE_V6M_START_SLIDING
#undef MIDGE_V6M_LOAD_ROW
#undef MIDGE_V6M_PRODUCT
#undef MIDGE_V6M_WHOLE_ROW
#undef MIDGE_V6M_EDGES_OF_ROW
#undef MIDGE_V6M_MIDDLE_OF_ROW

}  // namespace detail

template <int kStride>
MIDGE_NOINLINE void Slider::slide(const scalar::Row3x3<ConvInt8>& row) {
  const ConvParams<int8_t>& p = row.p;
  const int32_t channels = p.out_channels;
  const int32_t columns = p.window.x.origin(p.window.x.output - 1) + (row.pads_right ? 2 : 3);
  auto* const sums = static_cast<int32_t*>(row.scratch);
  // Windows that start too far left come first.
  const int32_t* const first = sums + (3 - kStride) - (row.pads_left ? 1 : 0);
  const int32_t* const last = first + p.window.x.output;
  const MultiplierTable multipliers(row.table, p.multiplier_count());
  ColumnStage stage(p);

  detail::SlideJob job;
  job.minus_zero = -p.input_zero;
  job.pixel_bytes = channels;
  job.end = columns * channels;
  job.bias = 0;
  job.sums = sums;
  for (int y = 0; y < 3; ++y) job.rows[y] = {row.inputs[y], {0, 0, 0}};
  for (job.index = 0; job.index < channels; ++job.index, ++job.end) {
    const int32_t channel = job.index;
    if (row.bias != nullptr) job.bias = row.bias[channel];
    MIDGE_UNROLL
    for (int y = 0; y < 3; ++y) {
      if (row.weights[y] == nullptr) continue;
      const int8_t* weights = row.weights[y];
      MIDGE_UNROLL
      for (int x = 0; x < 3; ++x) job.rows[y].weights[x] = weights[channel + x * channels];
    }
    if constexpr (kStride == 1) {
      detail::slide_by_one(job);
    } else if (row.pads_left) {
      detail::slide_by_two<true>(job);
    } else {
      detail::slide_by_two<false>(job);
    }
    stage.finish(first, last, multipliers[channel], row.output + channel);
  }
}

#endif

}  // namespace midge::armv6m
