// What the kernels for the ESP32's core share. They use two of Xtensa's options:
//
// MAC16 adds the product of two signed halves of words to ACC, which has 40 bits and wraps around.
// The suffix of a `mula` says which halves: `.hl` is the first word's high one and the second's low
// one. Besides the usual registers it reads m0 to m3, and with `.ldinc` it also moves a pointer on
// by a word and then loads one of them from there.
//
// No turn of a loop here reads one of those four, loads it and reads it again. That is valid, but
// QEMU 7.2 gives the old value, since it keeps a copy for reading apart from the one that it loads.
//
// `loop` repeats up to 256 bytes of code with no instruction for the turn. Such loops do not nest,
// and GCC puts none of its own around assembly or a call.
//
// Every register of a block is an operand, and a block has at most 12, so the same text suits the
// windowed ABI and call0. No block leaves anything for the next. Every load is aligned.
// ESP-IDF saves all of these registers at each interrupt, so tasks can share the core.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/drivers/hints.h"

// GCC may keep a sum in ACC, but sets the shift amount afresh for each shift. Clang does the
// opposite, and each has a name only for the register that it keeps things in.
#if !defined(__xtensa__)  // The linter has no Xtensa, and parses these for another processor.
#define MIDGE_XTENSA_CLOBBERS "memory"
#elif defined(__clang__)
#define MIDGE_XTENSA_CLOBBERS "sar", "memory"
#else
#define MIDGE_XTENSA_CLOBBERS "acc", "memory"
#endif

// On an ESP32 before revision 3, a load that comes soon after a store to PSRAM can miss it. GCC
// then puts a barrier between them, but cannot see into assembly. So this follows each store there,
// and starts each block that loads what C++ has only just stored.
#ifdef CONFIG_SPIRAM_CACHE_WORKAROUND
#define MIDGE_XTENSA_FENCE "memw\n"
#else
#define MIDGE_XTENSA_FENCE ""
#endif

namespace midge::xtensa {

inline bool is_word_aligned(const void* address) {
  return reinterpret_cast<uintptr_t>(address) % 4 == 0;
}

// Masks for the four bytes of a word.
constexpr uint32_t kEvenBytes = 0x00ff00ff;
constexpr uint32_t kOddBytes = 0xff00ff00;
constexpr uint32_t kByteSigns = 0x80808080;

}  // namespace midge::xtensa
