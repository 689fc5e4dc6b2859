// The Mover (drivers/patches.h) for Helium.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/drivers/patches.h"
#include "midge/kernels/targets/helium/assembly.h"

namespace midge::helium {

struct Mover {
  static void copy(char* to, const char* from, size_t bytes, const drivers::Repeat& inner,
                   const drivers::Repeat& outer);

  template <class Value>
  static void fill(Value* to, Value value, int32_t count) {
    // Wider values than bytes are symmetric, so their padding is all zero bits.
    const uint32_t byte = sizeof(Value) == 1 ? static_cast<uint8_t>(value) : 0;
    fill_bytes(to, byte * 0x01010101, count * sizeof(Value));
  }

  static void fill_words(void* to, uint32_t word, int32_t count) {
    fill_bytes(to, word, count * sizeof(word));
  }

 private:
  static void fill_bytes(void* to, uint32_t pattern, size_t bytes);
};

#if MIDGE_BUILDS_HELIUM

MIDGE_ASSERT_STARTS_WITH(drivers::Repeat, count, to_step, from_step);

// clang-format off
// Runs `body` for each repeat of both kinds, with the reader in r3 and the writer in r4.
#define MIDGE_HELIUM_REPEAT(body)                   \
  "   ldr       r7, [%[outer]]                  \n" \
  "   mov       r11, %[from]                    \n" \
  "   mov       r10, %[to]                      \n" \
  "8: ldm       %[inner], {r3, r5, r6}          \n" \
  "   dls       lr, r3                          \n" \
  "   mov       r3, r11                         \n" \
  "   mov       r4, r10                         \n" \
  "9:                                           \n" \
  body                                              \
  "   add       r3, r6                          \n" \
  "   add       r4, r5                          \n" \
  "   le        lr, 9b                          \n" \
  "   ldrd      r3, r4, [%[outer], #4]          \n" \
  "   add       r10, r3                         \n" \
  "   add       r11, r4                         \n" \
  "   subs      r7, #1                          \n" \
  "   bne       8b                              \n"
// clang-format on

// Copies in columns: of three vectors while they last, since most kernels are three taps wide,
// then of one under a predicate.
MIDGE_NOINLINE inline void Mover::copy(char* to, const char* from, size_t bytes,
                                       const drivers::Repeat& inner, const drivers::Repeat& outer) {
  register char* r0 __asm__("r0") = to;
  register const char* r1 __asm__("r1") = from;
  register size_t r2 __asm__("r2") = bytes;
  register const drivers::Repeat* r8 __asm__("r8") = &inner;
  register const drivers::Repeat* r12 __asm__("r12") = &outer;
  // clang-format off
  __asm__ volatile(
      "   push      {r7}                            \n"
      "1: cmp       %[bytes], #48                   \n"
      "   blo       2f                              \n"
      MIDGE_HELIUM_REPEAT(
      "   vldrb.8   q0, [r3]                        \n"
      "   vstrb.8   q0, [r4]                        \n"
      "   vldrb.8   q0, [r3, #16]                   \n"
      "   vstrb.8   q0, [r4, #16]                   \n"
      "   vldrb.8   q0, [r3, #32]                   \n"
      "   vstrb.8   q0, [r4, #32]                   \n")
      "   adds      %[from], #48                    \n"
      "   adds      %[to], #48                      \n"
      "   subs      %[bytes], #48                   \n"
      "   bne       1b                              \n"
      "   b         3f                              \n"
      "2: vctp.8    %[bytes]                        \n"
      MIDGE_HELIUM_REPEAT(
      "   vpstt                                     \n"
      "   vldrbt.8  q0, [r3]                        \n"
      "   vstrbt.8  q0, [r4]                        \n")
      "   adds      %[from], #16                    \n"
      "   adds      %[to], #16                      \n"
      "   subs      %[bytes], #16                   \n"
      "   bgt       2b                              \n"
      "3: pop       {r7}                            \n"
      : [to] "+r"(r0), [from] "+r"(r1), [bytes] "+r"(r2)
      : [inner] "r"(r8), [outer] "r"(r12)
      : "r3", "r4", "r5", "r6", "r10", "r11", "q0", MIDGE_HELIUM_STATE);
  // clang-format on
}

#undef MIDGE_HELIUM_REPEAT

MIDGE_NOINLINE inline void Mover::fill_bytes(void* to, uint32_t pattern, size_t bytes) {
  __asm__ volatile(
      "   vdup.32   q0, %[pattern]             \n"
      "   dlstp.8   lr, %[bytes]               \n"
      "1: vstrb.8   q0, [%[to]], #16           \n"
      "   letp      lr, 1b                     \n"
      : [to] "+&r"(to)
      : [pattern] "r"(pattern), [bytes] "r"(bytes)
      : "q0", MIDGE_HELIUM_STATE);
}

#endif

MIDGE_HEADER_OF(Mover)

}  // namespace midge::helium
