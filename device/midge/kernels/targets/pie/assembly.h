// What the kernels for the ESP32-S3's vector instructions (PIE) share.
//
// No compiler knows the vector registers q0 to q7 or the accumulators, so none puts a value there,
// and one volatile block can leave something in them for the next. No call may come between two
// such blocks, but a task switch may, since ESP-IDF then saves them. The other registers and the
// loops follow xtensa/assembly.h.
//
// A vector load or store ignores the low four bits of its address. Stores here are always aligned.
// A load may take in bytes beside a tensor, but only from a block of 16 that holds some of it.
//
// The kernels use only instructions that ESP-NN's kernels use too, and only as they do: no sum
// saturates, and an instruction lies between the last product and the reading of ACCX.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/drivers/hints.h"
#include "midge/kernels/targets/xtensa/assembly.h"

namespace midge::pie {

constexpr int32_t kVectorBytes = 16;

constexpr int32_t vectors_for(int32_t bytes) {
  return static_cast<int32_t>((static_cast<uint32_t>(bytes) + kVectorBytes - 1) / kVectorBytes);
}

// The most products in a sum that ACCX has been checked with.
constexpr int32_t kMostDepth = 1 << 15;

// The scratch that a tile of pixels aims for. A larger tile shares each channel's setting up, and
// each reading of its weights from flash, among more outputs.
constexpr int32_t kTileBytes = 2560;

#if MIDGE_BUILDS_PIE

// Loads `to` from any address, through `spare`. `last` is the address of the last byte that is
// wanted, which spares the second block where the first holds them all.
// clang-format off
#define MIDGE_PIE_LOAD_UNALIGNED(to, spare, first, last) \
  "   ee.ld.128.usar.ip  " to ", " first ", 0      \n"   \
  "   ee.vld.128.ip      " spare ", " last ", 0    \n"   \
  "   ee.src.q           " to ", " to ", " spare " \n"

// Fills a vector with four copies of a word.
#define MIDGE_PIE_REPEAT(to, word)              \
  "   .irp lane, 0, 1, 2, 3                 \n" \
  "   ee.movi.32.q " to ", " word ", \\lane \n" \
  "   .endr                                 \n"

// Stores the 16 lanes of QACC at `to`, and moves that on by kLaneSumsBytes.
#define MIDGE_PIE_STORE_LANE_SUMS(to)         \
  "   ee.st.qacc_l.l.128.ip  " to ", 16   \n" \
  "   ee.st.qacc_l.h.32.ip   " to ", 16   \n" \
  "   ee.st.qacc_h.l.128.ip  " to ", 16   \n" \
  "   ee.st.qacc_h.h.32.ip   " to ", 16   \n"
// clang-format on

MIDGE_ALWAYS_INLINE uint32_t misalignment(const void* address) {
  return reinterpret_cast<uintptr_t>(address) % kVectorBytes;
}

MIDGE_ALWAYS_INLINE uint32_t repeated_byte(int32_t value) {
  return static_cast<uint8_t>(value) * uint32_t{0x01010101};
}

// Aligned room on the stack. Not alignas, since Clang leaves the stack misaligned in some calls.
template <int kCount>
class StackVectors {
 public:
  StackVectors() = default;
  StackVectors(const StackVectors&) = delete;
  StackVectors& operator=(const StackVectors&) = delete;

  int8_t* bytes() {
    auto* const start = drivers::settled(reinterpret_cast<int8_t*>(words_));
    return start + (0 - misalignment(start)) % kVectorBytes;
  }

 private:
  uint32_t words_[4 * kCount + 3];
};

// Leaves in q7 a mask of the lanes that the last vector of a run of `bytes` fills. Changes q6.
MIDGE_ALWAYS_INLINE void load_tail_mask(int32_t bytes) {
  static constexpr uint32_t kEdge[8] = {~0U, ~0U, ~0U, ~0U};
  const char* first = reinterpret_cast<const char*>(kEdge) + (-bytes & (kVectorBytes - 1));
  const char* last = first + kVectorBytes - 1;
  __asm__ volatile(MIDGE_PIE_LOAD_UNALIGNED("q7", "q6", "%[first]", "%[last]")
                   :
                   : [first] "r"(first), [last] "r"(last)
                   : "memory");
}

#endif

// QACC adds up products of bytes in 16 lanes of 20 bits. Stored, each half takes five words of
// eight, and four of its lanes straddle two words:
//
//   word  |    0    |    1    |    2    |    3    |    4    | three unused
//   lane  |  0  |  1   |  2  |  3  |  4   |  5  |  6   |  7 |
constexpr int32_t kLaneBits = 20;
constexpr int32_t kLaneSumsBytes = 64;

struct LanePlace {
  constexpr explicit LanePlace(uint32_t lane)
      : byte(lane / 8 * 32 + lane % 8 * kLaneBits / 32 * 4), bit(lane % 8 * kLaneBits % 32) {}

  uint32_t byte;  // Of the word in which the lane starts.
  uint32_t bit;
};

inline int32_t lane_sum(const int8_t* lane_sums, LanePlace place) {
  struct MIDGE_MAY_ALIAS Words {
    uint32_t low;
    uint32_t high;
  };
  const auto& words = *reinterpret_cast<const Words*>(lane_sums + place.byte);
  const uint32_t bits = words.low >> place.bit | words.high << 1 << (31 - place.bit);
  return static_cast<int32_t>(bits << (32 - kLaneBits)) >> (32 - kLaneBits);
}

}  // namespace midge::pie
