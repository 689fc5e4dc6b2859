// The Mover (patches.h) of cores that may trap on an unaligned word. The runs are too short for
// memcpy(), which in a small C library goes byte by byte anyway.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/scalar/hints.h"
#include "midge/kernels/scalar/patches.h"

namespace midge::scalar {

class WordMover {
 public:
  MIDGE_NOINLINE static void copy(char* to, const char* from, size_t bytes, const Repeat& repeat) {
    const size_t addresses = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from);
    if ((addresses | bytes | repeat.to_step | repeat.from_step) % sizeof(Word) == 0) {
      copy_as<Word>(to, from, bytes, repeat);
    } else {
      copy_as<char>(to, from, bytes, repeat);
    }
  }

  template <class Value>
  MIDGE_NOINLINE static void fill(Value* to, Value value, int32_t count) {
    Value* const end = to + count;
    if constexpr (sizeof(Value) == 1) {
      for (; to != end && reinterpret_cast<size_t>(to) % sizeof(Word) != 0; ++to) *to = value;
      const Word word = {static_cast<uint8_t>(value) * uint32_t{0x01010101}};
      for (Value* const last = to + ((end - to) & -4); to != last; to += 4) {
        *reinterpret_cast<Word*>(to) = word;
      }
    }
    for (; to != end; ++to) *to = value;
  }

 private:
  struct MIDGE_MAY_ALIAS Word {
    uint32_t bits;
  };

  // Four columns of units at a time, so that a short run costs no loop of its own.
  template <class Unit>
  MIDGE_ALWAYS_INLINE static void copy_as(char* to, const char* from, size_t bytes,
                                          const Repeat& repeat) {
    constexpr size_t kBlock = 4 * sizeof(Unit);
    for (; bytes >= kBlock; bytes -= kBlock, to += kBlock, from += kBlock) {
      copy_columns<Unit, 4>(to, from, repeat);
    }
    if (bytes == 3 * sizeof(Unit)) copy_columns<Unit, 3>(to, from, repeat);
    if (bytes == 2 * sizeof(Unit)) copy_columns<Unit, 2>(to, from, repeat);
    if (bytes == 1 * sizeof(Unit)) copy_columns<Unit, 1>(to, from, repeat);
  }

  template <class Unit, int kColumns>
  MIDGE_ALWAYS_INLINE static void copy_columns(char* to, const char* from, Repeat repeat) {
    for (;; to += repeat.to_step, from += repeat.from_step) {
      MIDGE_UNROLL
      for (int i = 0; i < kColumns; ++i) {
        reinterpret_cast<Unit*>(to)[i] = reinterpret_cast<const Unit*>(from)[i];
      }
      if (--repeat.count == 0) return;
    }
  }
};

}  // namespace midge::scalar
