// The inner loops of the ESP32-S3's depthwise convolution, in which each lane is a channel. The
// first two add up a row of pixels' windows, and store QACC for each (assembly.h draws it). The
// last takes one lane through all of those.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/targets/pie/assembly.h"
#include "midge/kernels/targets/pie/channel.h"

#if MIDGE_BUILDS_PIE

namespace midge::pie {

// A row of windows over aligned vectors, with its steps in bytes. A window is `lines` lines of
// `taps` taps. The weights are a vector for each tap, and one more after them must be readable.
struct WindowRow {
  int32_t pixels;
  int32_t pixel_step;
  int32_t lines;
  int32_t line_step;
  int32_t taps;
  int32_t tap_step;
  const int8_t* weights;
};

// Returns the end of the sums.
MIDGE_ALWAYS_INLINE int8_t* add_windows(const WindowRow& row, const int8_t* window, int8_t* sums) {
  const int8_t* tap = nullptr;
  const int8_t* weights = nullptr;
  int32_t lines = 0;
  for (int32_t left = row.pixels; left > 0; --left, window += row.pixel_step) {
    tap = window;
    weights = row.weights;
    lines = row.lines;
    // clang-format off
    __asm__ volatile(
        "   ee.vld.128.ip            q1, %[weights], 16                \n"
        "   ee.zero.qacc                                               \n"
        "1: loop                     %[taps], 2f                       \n"
        "   ee.vld.128.xp            q0, %[tap], %[tap_step]           \n"
        "   ee.vmulas.s8.qacc.ld.xp  q1, %[weights], %[vector], q1, q0 \n"
        "2: addi                     %[lines], %[lines], -1            \n"
        "   add                      %[tap], %[tap], %[to_next_line]   \n"
        "   bnez                     %[lines], 1b                      \n"
        MIDGE_PIE_STORE_LANE_SUMS("%[sums]")
        : [tap] "+&r"(tap), [weights] "+&r"(weights), [lines] "+&r"(lines), [sums] "+&r"(sums)
        : [taps] "r"(row.taps), [tap_step] "r"(row.tap_step), [vector] "r"(kVectorBytes),
          [to_next_line] "r"(row.line_step - row.taps * row.tap_step)
        : "memory");
    // clang-format on
  }
  return sums;
}

// The same for three lines of three taps. Each product loads the tap two further on, so the last
// ones load from where the window of one more pixel would be.
//
//   q0 to q3  the weights of the odd taps     q4  those of the even ones, as they pass
//   q5 to q7  the taps, in turn
MIDGE_ALWAYS_INLINE int8_t* add_3x3_windows(const WindowRow& row, const int8_t* tap, int8_t* sums) {
  const int8_t* weights = row.weights + kVectorBytes;
  // clang-format off
  __asm__ volatile(
      "   ee.vld.128.ip            q0, %[weights], 32               \n"
      "   ee.vld.128.ip            q1, %[weights], 32               \n"
      "   ee.vld.128.ip            q2, %[weights], 32               \n"
      "   ee.vld.128.ip            q3, %[weights], -112             \n"
      "   ee.vld.128.xp            q5, %[tap], %[across]            \n"
      "   ee.vld.128.xp            q6, %[tap], %[across]            \n"
      "   loop                     %[pixels], 1f                    \n"
      "   ee.vld.128.ip            q4, %[weights], 32               \n"
      "   ee.zero.qacc                                              \n"
      "   ee.vmulas.s8.qacc.ld.xp  q7, %[tap], %[down], q5, q4      \n"
      "   ee.vld.128.ip            q4, %[weights], 32               \n"
      "   ee.vmulas.s8.qacc.ld.xp  q5, %[tap], %[across], q6, q0    \n"
      "   ee.vmulas.s8.qacc.ld.xp  q6, %[tap], %[across], q7, q4    \n"
      "   ee.vld.128.ip            q4, %[weights], 32               \n"
      "   ee.vmulas.s8.qacc.ld.xp  q7, %[tap], %[down], q5, q1      \n"
      "   ee.vmulas.s8.qacc.ld.xp  q5, %[tap], %[across], q6, q4    \n"
      "   ee.vld.128.ip            q4, %[weights], 32               \n"
      "   ee.vmulas.s8.qacc.ld.xp  q6, %[tap], %[across], q7, q2    \n"
      "   ee.vmulas.s8.qacc.ld.xp  q7, %[tap], %[back], q5, q4      \n"
      "   ee.vld.128.ip            q4, %[weights], -128             \n"
      "   ee.vmulas.s8.qacc.ld.xp  q5, %[tap], %[across], q6, q3    \n"
      "   ee.vmulas.s8.qacc.ld.xp  q6, %[tap], %[across], q7, q4    \n"
      MIDGE_PIE_STORE_LANE_SUMS("%[sums]")
      "1:                                                           \n"
      : [tap] "+&r"(tap), [weights] "+&r"(weights), [sums] "+&r"(sums)
      : [pixels] "r"(row.pixels), [across] "r"(row.tap_step),
        [down] "r"(row.line_step - 2 * row.tap_step),
        [back] "r"(row.pixel_step - 2 * row.line_step - 2 * row.tap_step)
      : "memory");
  // clang-format on
  return sums;
}

// For a quick channel. SAR is busy taking the lane out of its two words, so the last shift is the
// high word of a product with a power of two.
template <bool kIsSigned>
MIDGE_ALWAYS_INLINE void finish_lane(const Channel& channel, const int8_t* sums, LanePlace place,
                                     int32_t pixels, int8_t* output, int32_t step) {
  int32_t rounding = channel.shift_in_low_bits();
  int32_t power = 0;
  int32_t sum = 1;
  int32_t spare = 0;
  sums += place.byte;
  // clang-format off
  __asm__ volatile(
      "   ssr     %[rounding]                     \n"
      "   sll     %[power], %[sum]                \n"  // Shifts by 32 - SAR.
      "   srai    %[rounding], %[rounding], 5     \n"
      "   ssr     %[bit]                          \n"
      "   loop    %[pixels], 1f                   \n"
      "   l32i    %[sum], %[sums], 0              \n"
      "   l32i    %[spare], %[sums], 4            \n"
      "   addi    %[sums], %[sums], %[sums_step]  \n"
      "   src     %[sum], %[spare], %[sum]        \n"
      "   sext    %[sum], %[sum], %[sign_bit]     \n"
      MIDGE_PIE_SCALE_AND_ROUND
      "   mulsh   %[sum], %[sum], %[power]        \n"
      "   clamps  %[sum], %[sum], 7               \n"
      "   s8i     %[sum], %[output], 0            \n"
      "   add     %[output], %[output], %[step]   \n"
      "1:                                         \n"
      : [sums] "+&r"(sums), [output] "+&r"(output), [rounding] "+&r"(rounding), [sum] "+&r"(sum),
        [power] "=&r"(power), [spare] "=&r"(spare)
      : [bias] "r"(channel.four_biases()), [mantissa] "r"(channel.mantissa()), [step] "r"(step),
        [pixels] "r"(pixels), [bit] "r"(place.bit), [sums_step] "i"(kLaneSumsBytes),
        [sign_bit] "i"(kLaneBits - 1), [is_signed] "i"(int{kIsSigned})
      : MIDGE_XTENSA_CLOBBERS);
  // clang-format on
}

}  // namespace midge::pie

#endif
