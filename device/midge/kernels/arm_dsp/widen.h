// The loop that widens pairs of int8 patches, in the layout that patches.h describes.
#pragma once

#include <stdint.h>

#include "midge/kernels/arm_dsp/copy.h"
#include "midge/kernels/arm_dsp/routine.h"

#if MIDGE_BUILDS_ARM_DSP
namespace midge::arm_dsp {

// Widens `runs` runs of `quads` quads. Patch b's part of each is `gap` bytes after patch a's.
MIDGE_NOINLINE inline void widen_runs(void* destination, Rows<const int8_t> from, int32_t gap,
                                      int32_t quads, int32_t runs, uint32_t offsets) {
  Address to = address(destination) - 4;
  const int8_t* a = from.first;
  const int32_t skip = from.step - 4 * quads;
  const auto widen_quad = [&]() __attribute__((always_inline)) {
    uint32_t words[4];
    asm volatile(R"(
      ldr %[b_even], [%[a], %[gap]]
      ldr %[a_even], [%[a]], #4
      sxtab16 %[b_odd], %[offsets], %[b_even], ror #8
      sxtab16 %[b_even], %[offsets], %[b_even]
      sxtab16 %[a_odd], %[offsets], %[a_even], ror #8
      sxtab16 %[a_even], %[offsets], %[a_even]
      str %[a_even], [%[to], #4]
      str %[b_even], [%[to], #8]
      str %[a_odd], [%[to], #12]
      str %[b_odd], [%[to], #16]!
    )"
                 : [to] "+r"(to), [a] "+r"(a), [a_even] "=&r"(words[0]), [b_even] "=&r"(words[1]),
                   [a_odd] "=&r"(words[2]), [b_odd] "=&r"(words[3])
                 : [gap] "r"(gap), [offsets] "r"(offsets)
                 : "memory");
  };

  // Short runs are common enough for loops of their own.
  if (quads == 1) {
    for (; runs != 0; --runs, a += skip) widen_quad();
  } else if (quads == 2) {
    for (; runs != 0; --runs, a += skip) {
      widen_quad();
      widen_quad();
    }
  } else {
    for (; runs != 0; --runs, a += skip) {
      if ((quads & 1) != 0) widen_quad();
      if ((quads & 2) != 0) {
        widen_quad();
        widen_quad();
      }
      for (int32_t left = quads >> 2; left != 0; --left) {
        widen_quad();
        widen_quad();
        widen_quad();
        widen_quad();
      }
    }
  }
}

}  // namespace midge::arm_dsp
#endif
