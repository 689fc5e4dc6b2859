// The WindowReducer (drivers/pool.h) for Helium: 16 channels at a time for a maximum, and 4 for a
// sum.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/drivers/pool.h"
#include "midge/kernels/targets/helium/assembly.h"

namespace midge::helium {

struct WindowReducer {
  static constexpr Isa kIsa = Isa::kHelium;

  static void largest(const drivers::Rectangle& rectangle, const int8_t* corner,
                      Clamp<int8_t> clamp, int8_t* output);
  static void sum(const drivers::Rectangle& rectangle, const int8_t* corner, int32_t start,
                  const Requantize<int8_t>& requantize, int8_t* output);
};

#if MIDGE_BUILDS_HELIUM

MIDGE_ASSERT_STARTS_WITH(drivers::Rectangle, channels, rows, columns, row_bytes);

// clang-format off
// Reduces each vector of channels, starting from q7, into q0, which `finish` turns into outputs.
// Lanes past the last channel are neither loaded nor stored.
#define MIDGE_HELIUM_REDUCE(bits, lanes, load, reduce, finish)         \
  "   ldr          %[left], [%[rectangle]]                     \n" \
  "1: vctp." bits "  %[left]                                   \n" \
  "   vmov         q0, q7                                      \n" \
  "   mov          %[row], %[corner]                           \n" \
  "   ldr          %[rows], [%[rectangle], #4]                 \n" \
  "2: ldrd         lr, %[step], [%[rectangle], #8]             \n" \
  "   mov          %[pixel], %[row]                            \n" \
  "   add          %[row], %[step]                             \n" \
  "   dls          lr, lr                                      \n" \
  "3: vpst                                                     \n" \
  "   " load "     q1, [%[pixel]]                              \n" \
  "   add          %[pixel], %[channels]                       \n" \
  "   " reduce "     q0, q0, q1                                  \n" \
  "   le           lr, 3b                                      \n" \
  "   subs         %[rows], #1                                 \n" \
  "   bne          2b                                          \n" \
  finish                                                           \
  "   vpst                                                     \n" \
  "   vstrbt." bits "  q0, [%[output]], #" lanes "             \n" \
  "   add          %[corner], #" lanes "                       \n" \
  "   subs         %[left], #" lanes "                         \n" \
  "   bgt          1b                                          \n"
// clang-format on

MIDGE_NOINLINE inline void WindowReducer::largest(const drivers::Rectangle& rectangle,
                                                  const int8_t* corner, Clamp<int8_t> clamp,
                                                  int8_t* output) {
  int32_t rows = clamp.min;
  int32_t left = clamp.max;
  int32_t step = 0;
  const int8_t* row = nullptr;
  const int8_t* pixel = nullptr;
  // clang-format off
  __asm__ volatile(
      "   vdup.8       q7, %[rows]                   \n"
      "   vdup.8       q2, %[left]                   \n"
      MIDGE_HELIUM_REDUCE("8", "16", "vldrbt.8", "vmax.s8",
      "   vmin.s8      q0, q0, q2                    \n")
      : [corner] "+&r"(corner), [output] "+&r"(output), [rows] "+&r"(rows), [left] "+&r"(left),
        [step] "=&r"(step), [row] "=&r"(row), [pixel] "=&r"(pixel)
      : [rectangle] "r"(&rectangle), [channels] "r"(rectangle.channels)
      : "q0", "q1", "q2", "q7", MIDGE_HELIUM_STATE);
  // clang-format on
}

MIDGE_NOINLINE inline void WindowReducer::sum(const drivers::Rectangle& rectangle,
                                              const int8_t* corner, int32_t start,
                                              const Requantize<int8_t>& requantize,
                                              int8_t* output) {
  int32_t rows = start;
  int32_t left = 0;
  int32_t step = 0;
  const void* row = &requantize;
  const int8_t* pixel = nullptr;
  // clang-format off
  __asm__ volatile(
      "   vdup.32      q7, %[rows]                   \n"
      MIDGE_HELIUM_LOAD_REQUANTIZE("%[row]", "%[rows]", "%[left]")
      MIDGE_HELIUM_REDUCE("32", "4", "vldrbt.s32", "vadd.i32", MIDGE_HELIUM_REQUANTIZE("%[sign]"))
      : [output] "+&l"(output), [pixel] "=&l"(pixel), [corner] "+&r"(corner), [rows] "+&r"(rows),
        [left] "=&r"(left), [step] "=&r"(step), [row] "+&r"(row)
      : [rectangle] "r"(&rectangle), [channels] "r"(rectangle.channels),
        [sign] "r"(sign_factor(requantize.multiplier))
      : MIDGE_HELIUM_VECTORS, MIDGE_HELIUM_STATE);
  // clang-format on
}

#undef MIDGE_HELIUM_REDUCE

#endif

MIDGE_HEADER_OF(WindowReducer)

}  // namespace midge::helium
