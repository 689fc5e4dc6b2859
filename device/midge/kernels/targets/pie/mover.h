// Copies bytes from any address to where vector loads can reach them.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/drivers/patches.h"
#include "midge/kernels/drivers/word_mover.h"
#include "midge/kernels/targets/pie/assembly.h"

#if MIDGE_BUILDS_PIE

namespace midge::pie {

// Copies a run of bytes for each pair of an inner and an outer repeat, in pieces of a whole or a
// half vector. `to` and its steps are aligned to a piece. The last piece of a run ends with junk.
template <int kPiece>
MIDGE_NOINLINE void copy_pieces(void* to, const void* from, int32_t bytes,
                                const drivers::Repeat& inner, const drivers::Repeat& outer) {
  const drivers::Repeat in = inner;
  const bool is_aligned = kPiece == kVectorBytes &&
                          (misalignment(from) | in.from_step | outer.from_step) % kVectorBytes == 0;
  for (int32_t done = 0; done < bytes; done += kPiece) {
    char* line = static_cast<char*>(to) + done;
    const char* source = static_cast<const char*>(from) + done;
    const int32_t reach = lesser<int32_t>(bytes - done, kPiece) - 1;
    int32_t left = outer.count;
    do {
      char* writer = line;
      const char* first = source;
      // clang-format off
      if (is_aligned) {
        __asm__ volatile(
            "   loop           %[count], 1f                 \n"
            "   ee.vld.128.xp  q0, %[first], %[from_step]   \n"
            "   ee.vst.128.xp  q0, %[writer], %[to_step]    \n"
            "1:                                             \n"
            : [writer] "+&r"(writer), [first] "+&r"(first)
            : [count] "r"(in.count), [from_step] "r"(in.from_step), [to_step] "r"(in.to_step)
            : "memory");
      } else {
        const char* last = first + reach;
        __asm__ volatile(
            "   loop            %[count], 1f                       \n"
            MIDGE_PIE_LOAD_UNALIGNED("q0", "q1", "%[first]", "%[last]")
            "   add             %[first], %[first], %[from_step]   \n"
            "   add             %[last], %[last], %[from_step]     \n"
            "   .if %[piece] == 16                                 \n"
            "   ee.vst.128.xp   q0, %[writer], %[to_step]          \n"
            "   .else                                              \n"
            "   ee.vst.l.64.ip  q0, %[writer], 0                   \n"
            "   add             %[writer], %[writer], %[to_step]   \n"
            "   .endif                                             \n"
            "1:                                                    \n"
            : [writer] "+&r"(writer), [first] "+&r"(first), [last] "+&r"(last)
            : [count] "r"(in.count), [from_step] "r"(in.from_step), [to_step] "r"(in.to_step),
              [piece] "i"(kPiece)
            : "memory");
      }
      // clang-format on
      line += outer.to_step;
      source += outer.from_step;
    } while (--left != 0);
  }
}

constexpr drivers::Repeat kOnce = {1, 0, 0};

// Copies one run to an aligned place, and completes its last vector with zeros.
MIDGE_ALWAYS_INLINE void copy_padded(int8_t* to, const int8_t* from, int32_t bytes) {
  const int8_t* last = from + bytes - 1;
  load_tail_mask(bytes);
  // clang-format off
  __asm__ volatile(
      "   ee.ld.128.usar.ip  q0, %[from], 16   \n"
      "   loopnez            %[whole], 1f      \n"
      "   ee.vld.128.ip      q1, %[from], 16   \n"
      "   ee.src.q.qup       q2, q0, q1        \n"
      "   ee.vst.128.ip      q2, %[to], 16     \n"
      "1: ee.vld.128.ip      q1, %[last], 0    \n"
      "   ee.src.q           q2, q0, q1        \n"
      "   ee.andq            q2, q2, q7        \n"
      "   ee.vst.128.ip      q2, %[to], 0      \n"
      : [to] "+&r"(to), [from] "+&r"(from)
      : [last] "r"(last), [whole] "r"(vectors_for(bytes) - 1)
      : "memory");
  // clang-format on
}

// The Mover of drivers/patches.h, for patches that are aligned and fill whole vectors.
struct Mover {
  MIDGE_ALWAYS_INLINE static void copy(char* to, const char* from, size_t bytes,
                                       const drivers::Repeat& inner, const drivers::Repeat& outer) {
    const size_t offsets = misalignment(to) | bytes | inner.to_step | outer.to_step;
    const auto count = static_cast<int32_t>(bytes);
    if (offsets % 16 == 0) return copy_pieces<16>(to, from, count, inner, outer);
    if (offsets % 8 == 0) return copy_pieces<8>(to, from, count, inner, outer);
    drivers::WordMover::copy(to, from, bytes, inner, outer);
  }

  MIDGE_ALWAYS_INLINE static void fill(int8_t* to, int8_t value, int32_t count) {
    // clang-format off
    __asm__ volatile(
        MIDGE_PIE_REPEAT("q0", "%[word]")
        "   loop           %[vectors], 1f   \n"
        "   ee.vst.128.ip  q0, %[to], 16    \n"
        "1:                                 \n"
        : [to] "+&r"(to)
        : [word] "r"(repeated_byte(value)), [vectors] "r"(vectors_for(count))
        : "memory");
    // clang-format on
  }
};

}  // namespace midge::pie

#endif
