// Widens bytes to the halves of words that MAC16 multiplies. Masks do that for two at a time, so
// four bytes become a "quad" of two words in this order:
//
//   bytes   | a | b | c | d |
//   quad    |   a   |   c   |   b   |   d   |
//
// A value has its zero point taken off. A weight is left in the high byte of its half, which spares
// extending its sign and makes it 256 times too large. Bits 8 to 39 of ACC are then the true sum.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/targets/xtensa/assembly.h"

namespace midge::xtensa {

struct MIDGE_MAY_ALIAS Quad {
  alignas(4) int16_t halves[4];
};

constexpr int32_t quads_for(int32_t bytes) {
  return static_cast<int32_t>((static_cast<uint32_t>(bytes) + 3) / 4);
}

#if MIDGE_BUILDS_XTENSA

// clang-format off
// Widens the byte at `from` + FROM, with the instructions CHANGE, to the half at `to` + TO.
#define MIDGE_XTENSA_WIDEN_BYTE(FROM, TO, CHANGE) \
  "l8ui %[x], %[from], " #FROM "\n" CHANGE "s16i %[x], %[to], " #TO "\n" MIDGE_XTENSA_FENCE

// A loop over `quads` quads whose bytes are not aligned.
#define MIDGE_XTENSA_WIDEN_BYTES(CHANGE) \
  "loopnez %[quads], 1f\n"               \
  MIDGE_XTENSA_WIDEN_BYTE(0, 0, CHANGE)  \
  MIDGE_XTENSA_WIDEN_BYTE(1, 4, CHANGE)  \
  MIDGE_XTENSA_WIDEN_BYTE(2, 2, CHANGE)  \
  MIDGE_XTENSA_WIDEN_BYTE(3, 6, CHANGE)  \
  "addi %[from], %[from], 4\n"           \
  "addi %[to], %[to], 8\n"               \
  "1:\n"

// Loads word N of the weights at `from`, as the two words of a quad in `x` and `y`.
#define MIDGE_XTENSA_LOAD_WEIGHTS(N)   \
  "l32i %[y], %[from], 4 * " #N "\n"   \
  "slli %[x], %[y], 8\n"               \
  "and %[y], %[y], %[odd]\n"           \
  "and %[x], %[x], %[odd]\n"

#define MIDGE_XTENSA_WIDEN_WEIGHTS(N)  \
  MIDGE_XTENSA_LOAD_WEIGHTS(N)         \
  "s32i %[y], %[to], 8 * " #N " + 4\n" \
  "s32i %[x], %[to], 8 * " #N "\n" MIDGE_XTENSA_FENCE
// clang-format on

// Makes the last quad of a row from the 1 to 3 bytes that are left, and zeros.
template <class Change>
MIDGE_ALWAYS_INLINE void widen_rest(const int8_t* from, int32_t count, Quad* to, Change change) {
  const int32_t a = change(from[0]);
  const int32_t b = count > 1 ? change(from[1]) : 0;
  const int32_t c = count > 2 ? change(from[2]) : 0;
  *to = {{static_cast<int16_t>(a), static_cast<int16_t>(c), static_cast<int16_t>(b), 0}};
}

// It works forwards, so `from` may lie within the quads if it ends no sooner than they do.
MIDGE_NOINLINE inline void widen_values(const int8_t* from, int32_t count, int32_t zero, Quad* to) {
  const uint32_t quads = static_cast<uint32_t>(count) / 4;
  uint32_t x = 0;
  uint32_t y = 0;
  if (is_word_aligned(from)) {
    // A half holds value + 128, and then value - zero + 2^15, so that it never borrows from the
    // other. Flipping its top bit makes that signed.
    const uint32_t offset = (0x8000 - 128 - zero) * 0x10001U;
    __asm__ volatile(
        "loopnez %[quads], 1f\n"
        "l32i %[x], %[from], 0\n"
        "addi %[from], %[from], 4\n"
        "xor %[x], %[x], %[signs]\n"
        "srli %[y], %[x], 8\n"
        "and %[x], %[x], %[even]\n"
        "and %[y], %[y], %[even]\n"
        "add %[x], %[x], %[offset]\n"
        "add %[y], %[y], %[offset]\n"
        "xor %[x], %[x], %[tops]\n"
        "xor %[y], %[y], %[tops]\n"
        "s32i %[x], %[to], 0\n"
        "s32i %[y], %[to], 4\n" MIDGE_XTENSA_FENCE
        "addi %[to], %[to], 8\n"
        "1:\n"
        : [from] "+&r"(from), [to] "+&r"(to), [x] "=&r"(x), [y] "=&r"(y)
        : [quads] "r"(quads), [signs] "r"(kByteSigns), [even] "r"(kEvenBytes), [offset] "r"(offset),
          [tops] "r"(0x80008000)
        : "memory");
  } else {
    __asm__ volatile(MIDGE_XTENSA_WIDEN_BYTES("sext %[x], %[x], 7\n sub %[x], %[x], %[zero]\n")
                     : [from] "+&r"(from), [to] "+&r"(to), [x] "=&r"(x)
                     : [quads] "r"(quads), [zero] "r"(zero)
                     : "memory");
  }
  if ((count & 3) != 0) widen_rest(from, count & 3, to, [zero](int32_t v) { return v - zero; });
}

MIDGE_ALWAYS_INLINE void widen_weights(const int8_t* from, int32_t count, Quad* to) {
  const uint32_t quads = static_cast<uint32_t>(count) / 4;
  uint32_t x = 0;
  uint32_t y = 0;
  if (is_word_aligned(from)) {
    // clang-format off
    __asm__ volatile(
        "srli %[x], %[quads], 2\n"
        "loopnez %[x], 1f\n"
        MIDGE_XTENSA_WIDEN_WEIGHTS(0)
        MIDGE_XTENSA_WIDEN_WEIGHTS(1)
        MIDGE_XTENSA_WIDEN_WEIGHTS(2)
        MIDGE_XTENSA_WIDEN_WEIGHTS(3)
        "addi %[from], %[from], 16\n"
        "addi %[to], %[to], 32\n"
        "1:\n"
        "extui %[x], %[quads], 0, 2\n"
        "loopnez %[x], 2f\n"
        MIDGE_XTENSA_WIDEN_WEIGHTS(0)
        "addi %[from], %[from], 4\n"
        "addi %[to], %[to], 8\n"
        "2:\n"
        : [from] "+&r"(from), [to] "+&r"(to), [x] "=&r"(x), [y] "=&r"(y)
        : [quads] "r"(quads), [odd] "r"(kOddBytes)
        : "memory");
    // clang-format on
  } else {
    __asm__ volatile(MIDGE_XTENSA_WIDEN_BYTES("slli %[x], %[x], 8\n")
                     : [from] "+&r"(from), [to] "+&r"(to), [x] "=&r"(x)
                     : [quads] "r"(quads)
                     : "memory");
  }
  if ((count & 3) != 0) widen_rest(from, count & 3, to, [](int32_t w) { return w * 256; });
}

#endif

}  // namespace midge::xtensa
