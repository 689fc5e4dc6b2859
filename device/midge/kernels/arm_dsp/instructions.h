// The DSP instructions that C++ code uses. <arm_acle.h> has none with a rotation or a shift, and
// none of the multiplications that keep the top word.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/isa.h"

#if MIDGE_BUILDS_ARM_DSP
namespace midge::arm_dsp {

// Unlike memcpy(), these are one instruction even with -fno-builtin.
template <class T>
struct __attribute__((packed, may_alias)) Unaligned {
  T value;
};
template <class T = uint32_t>
MIDGE_ALWAYS_INLINE T load(const void* address) {
  return static_cast<const Unaligned<T>*>(address)->value;
}
template <class T>
MIDGE_ALWAYS_INLINE void store(void* address, T value) {
  static_cast<Unaligned<T>*>(address)->value = value;
}

constexpr uint32_t in_each_byte(int32_t value) { return (value & 0xFFU) * 0x01010101U; }
constexpr uint32_t in_each_half(int32_t value) { return (value & 0xFFFFU) * 0x00010001U; }

constexpr int32_t low_half(uint32_t halves) { return static_cast<int16_t>(halves); }
constexpr int32_t high_half(uint32_t halves) { return static_cast<int32_t>(halves) >> 16; }

// Bytes 0 and 2, or 1 and 3, sign-extended and added to the halves of `offsets`.
MIDGE_ALWAYS_INLINE uint32_t even_bytes(uint32_t bytes, uint32_t offsets) {
  uint32_t halves;
  asm("sxtab16 %0, %1, %2" : "=r"(halves) : "r"(offsets), "r"(bytes));
  return halves;
}
MIDGE_ALWAYS_INLINE uint32_t odd_bytes(uint32_t bytes, uint32_t offsets) {
  uint32_t halves;
  asm("sxtab16 %0, %1, %2, ror #8" : "=r"(halves) : "r"(offsets), "r"(bytes));
  return halves;
}

// The greater or lesser of each pair of signed bytes.
MIDGE_ALWAYS_INLINE uint32_t greater_bytes(uint32_t a, uint32_t b) {
  uint32_t result;
  asm("ssub8 %0, %1, %2\n sel %0, %1, %2" : "=&r"(result) : "r"(a), "r"(b) : "cc");
  return result;
}
MIDGE_ALWAYS_INLINE uint32_t lesser_bytes(uint32_t a, uint32_t b) {
  uint32_t result;
  asm("ssub8 %0, %1, %2\n sel %0, %2, %1" : "=&r"(result) : "r"(a), "r"(b) : "cc");
  return result;
}

// addend + a * b / 2^32, with halves rounded up.
MIDGE_ALWAYS_INLINE int32_t add_top_word(int32_t addend, int32_t a, int32_t b) {
  int32_t result;
  asm("smmlar %0, %1, %2, %3" : "=r"(result) : "r"(a), "r"(b), "r"(addend));
  return result;
}

// value >> kShift, saturated to a signed number of kBits bits.
template <int kBits, int kShift>
MIDGE_ALWAYS_INLINE int32_t shift_and_saturate(int32_t value) {
  int32_t result;
  asm("ssat %0, %2, %1, asr %3" : "=r"(result) : "r"(value), "i"(kBits), "i"(kShift));
  return result;
}

}  // namespace midge::arm_dsp
#endif
