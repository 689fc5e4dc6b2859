// The Mover (scalar/patches.h) for Helium.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/helium/assembly.h"
#include "midge/kernels/scalar/patches.h"

namespace midge::helium {

struct Mover {
  static void copy(char* to, const char* from, size_t bytes, const scalar::Repeat& repeat);

  template <class Value>
  static void fill(Value* to, Value value, int32_t count) {
    // Wider values than bytes are symmetric, so their padding is all zero bits.
    fill_bytes(to, sizeof(Value) == 1 ? static_cast<int32_t>(value) : 0, count * sizeof(Value));
  }

 private:
  static void fill_bytes(void* to, int32_t value, size_t bytes);
};

#if MIDGE_BUILDS_HELIUM

// One column of 16 bytes at a time, so that the predicate is set once for all the repeats.
MIDGE_NOINLINE inline void Mover::copy(char* to, const char* from, size_t bytes,
                                       const scalar::Repeat& repeat) {
  char* writer = nullptr;
  const char* reader = nullptr;
  __asm__ volatile(
      "1: vctp.8    %[bytes]                   \n"
      "   mov       %[reader], %[from]         \n"
      "   mov       %[writer], %[to]           \n"
      "   dls       lr, %[count]               \n"
      "2: vpstt                                \n"
      "   vldrbt.8  q0, [%[reader]]            \n"
      "   vstrbt.8  q0, [%[writer]]            \n"
      "   add       %[reader], %[from_step]    \n"
      "   add       %[writer], %[to_step]      \n"
      "   le        lr, 2b                     \n"
      "   add       %[from], #16               \n"
      "   add       %[to], #16                 \n"
      "   subs      %[bytes], #16              \n"
      "   bgt       1b                         \n"
      : [to] "+&r"(to), [from] "+&r"(from), [bytes] "+&r"(bytes), [writer] "=&r"(writer),
        [reader] "=&r"(reader)
      : [count] "r"(repeat.count), [to_step] "r"(repeat.to_step), [from_step] "r"(repeat.from_step)
      : "q0", MIDGE_HELIUM_STATE);
}

MIDGE_NOINLINE inline void Mover::fill_bytes(void* to, int32_t value, size_t bytes) {
  __asm__ volatile(
      "   vdup.8    q0, %[value]               \n"
      "   dlstp.8   lr, %[bytes]               \n"
      "1: vstrb.8   q0, [%[to]], #16           \n"
      "   letp      lr, 1b                     \n"
      : [to] "+&r"(to)
      : [value] "r"(value), [bytes] "r"(bytes)
      : "q0", MIDGE_HELIUM_STATE);
}

#endif

}  // namespace midge::helium
