// Widened pairs: two pixels' inputs as 16-bit numbers less the zero point, ready for SMLAD.
//
// Four values (a quad) of pixels a and b make four words, in the order that SXTB16 unpacks weights:
//
//   a0 a2 | b0 b2 | a1 a3 | b1 b3
#pragma once

#include <stdint.h>

#include "midge/kernels/targets/arm_dsp/instructions.h"

namespace midge::arm_dsp {

constexpr int32_t kWideQuadBytes = 16;

#if MIDGE_BUILDS_ARM_DSP
// Where value k is, of the pixel whose first word is at `first`.
constexpr Address widened_value(Address first, int32_t k) {
  return first + (k >> 2) * kWideQuadBytes + (k & 1) * 8 + (k & 2);
}

// Where to find runs of quads. Distances are in bytes.
struct Runs {
  int32_t gap;   // From pixel a's part of a run to pixel b's.
  int32_t step;  // From one run to the next.
  int32_t quads;
  uint32_t offsets;  // Minus the zero point, in each half.
};

// Loads the next word of pixel a, which is at `from`, and of pixel b.
MIDGE_ALWAYS_INLINE void load_both(Address& from, int32_t gap, uint32_t& a, uint32_t& b) {
  if (kAllowsUnaligned) {
    asm volatile("ldr %1, [%2, %3]\n ldr %0, [%2], #4"
                 : "=&r"(a), "=&r"(b), "+r"(from)
                 : "r"(gap)
                 : "memory");
  } else {
    a = load(from);
    b = load(from + gap);
    from += 4;
  }
}

// `to` rests on the word before its data, as Unrolled describes.
template <class Value>
MIDGE_ALWAYS_INLINE void widen_quad(Address& to, Address& from, int32_t gap,
                                    [[maybe_unused]] uint32_t offsets) {
  uint32_t a_even, b_even, a_odd, b_odd;
  load_both(from, gap, a_even, b_even);
  if constexpr (sizeof(Value) == 1) {
    a_odd = odd_bytes<Value>(a_even, offsets);
    b_odd = odd_bytes<Value>(b_even, offsets);
    a_even = even_bytes<Value>(a_even, offsets);
    b_even = even_bytes<Value>(b_even, offsets);
  } else {  // These have no zero point.
    uint32_t a_rest, b_rest;
    load_both(from, gap, a_rest, b_rest);
    a_odd = high_halves(a_even, a_rest);
    b_odd = high_halves(b_even, b_rest);
    a_even = low_halves(a_even, a_rest);
    b_even = low_halves(b_even, b_rest);
  }
  asm volatile("str %1, [%0, #4]\n str %2, [%0, #8]\n str %3, [%0, #12]\n str %4, [%0, #16]!"
               : "+r"(to)
               : "r"(a_even), "r"(b_even), "r"(a_odd), "r"(b_odd)
               : "memory");
}

// Widens `count` runs, and not none, one after the other.
template <class Value>
MIDGE_NOINLINE void widen_runs(Address to, Address from, int32_t count, const Runs& runs) {
  const int32_t gap = runs.gap;
  const int32_t quads = runs.quads;
  const int32_t skip = runs.step - quads * 4 * static_cast<int32_t>(sizeof(Value));
  const uint32_t offsets = runs.offsets;
  const auto widen = [&](int32_t times) __attribute__((always_inline)) {
    widen_quad<Value>(to, from, gap, offsets);
    if (times > 1) widen_quad<Value>(to, from, gap, offsets);
    if (times > 2) widen_quad<Value>(to, from, gap, offsets);
    if (times > 3) widen_quad<Value>(to, from, gap, offsets);
  };
  to -= 4;
  if (quads == 2) {  // Short runs cannot afford the tests below.
    do {
      widen(2);
      from += skip;
    } while (--count != 0);
  } else if (quads % 4 == 0) {
    do {
      int32_t left = quads;
      do {
        widen(4);
      } while ((left -= 4) != 0);
      from += skip;
    } while (--count != 0);
  } else {
    do {
      int32_t left = quads;
      do {
        widen(1);
        if (--left == 0) break;
        widen(1);
      } while (--left != 0);
      from += skip;
    } while (--count != 0);
  }
}

// Zeroes values [begin, end) of one pixel, in `count` widened runs that are `step` bytes apart.
// `first` is the pixel's first word. `count` is not zero.
MIDGE_NOINLINE inline void erase_values(Address first, int32_t begin, int32_t end, int32_t step,
                                        int32_t count) {
  for (int32_t k = begin; k < end;) {
    Address at = widened_value(first, k);
    const Address stop = at + count * step;
    if ((k & 3) == 0 && k + 4 <= end) {
      do {
        store<uint32_t>(at, 0);
        store<uint32_t>(at + 8, 0);
      } while ((at += step) != stop);
      k += 4;
    } else {
      do {
        store<uint16_t>(at, 0);
      } while ((at += step) != stop);
      k += 1;
    }
  }
}
#endif

}  // namespace midge::arm_dsp
