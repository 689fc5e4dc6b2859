// The Mover (patches.h) of cores that may trap on an unaligned word. The runs are too short for
// memcpy(), which in a small C library goes byte by byte anyway.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/drivers/hints.h"
#include "midge/kernels/drivers/patches.h"

namespace midge::drivers {

class WordMover {
 public:
  MIDGE_NOINLINE static void copy(char* to, const char* from, size_t bytes, const Repeat& inner,
                                  const Repeat& outer) {
    const size_t offsets = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes |
                           inner.to_step | inner.from_step | outer.to_step | outer.from_step;
    if (offsets % sizeof(Word) == 0) {
      copy_as<Word>(to, from, bytes, inner, outer);
    } else {
      copy_as<char>(to, from, bytes, inner, outer);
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

  // Up to four columns of units at a time, so that a short run costs no loop of its own.
  template <class Unit>
  MIDGE_ALWAYS_INLINE static void copy_as(char* to, const char* from, size_t bytes,
                                          const Repeat& inner, const Repeat& outer) {
    constexpr size_t kBlock = 4 * sizeof(Unit);
    for (; bytes >= kBlock; bytes -= kBlock, to += kBlock, from += kBlock) {
      copy_columns<Unit, 4>(to, from, inner, outer);
    }
    if (bytes == 3 * sizeof(Unit)) copy_columns<Unit, 3>(to, from, inner, outer);
    if (bytes == 2 * sizeof(Unit)) copy_columns<Unit, 2>(to, from, inner, outer);
    if (bytes == 1 * sizeof(Unit)) copy_columns<Unit, 1>(to, from, inner, outer);
  }

  template <class Unit, int kColumns>
  MIDGE_NOINLINE static void copy_columns(char* to, const char* from, const Repeat& inner,
                                          const Repeat& outer) {
    const size_t to_step = inner.to_step;
    const size_t from_step = inner.from_step;
    for (int32_t left = outer.count;; to += outer.to_step, from += outer.from_step) {
      char* writer = to;
      const char* reader = from;
      for (int32_t count = inner.count;; writer += to_step, reader += from_step) {
        MIDGE_UNROLL
        for (int i = 0; i < kColumns; ++i) {
          reinterpret_cast<Unit*>(writer)[i] = reinterpret_cast<const Unit*>(reader)[i];
        }
        if (--count == 0) break;
      }
      if (--left == 0) return;
    }
  }
};

MIDGE_HEADER_OF(WordMover)

}  // namespace midge::drivers
