// AVX-512 with VNNI: Cascade Lake, Ice Lake, Zen 4 and later.
#pragma once

#include "midge/kernels/core/header_of.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/targets/simd/format.h"

namespace midge::simd::avx512 {

struct Target : VectorUnit<16, 32, MixedQuads, ShortPairs> {
  static constexpr Isa kIsa = Isa::kAvx512Vnni;
  static constexpr bool kIsWider = true;
  static constexpr bool kPairsSteps = true;
  template <class Value>
  static constexpr bool kSpeedsUp = true;
};
MIDGE_HEADER_OF(Target)

}  // namespace midge::simd::avx512

#if MIDGE_BUILDS_X86
#include "midge/kernels/targets/simd/support.h"
#include "midge/kernels/targets/x86/unaligned_moves.h"

#define MIDGE_SIMD __attribute__((target("avx2,fma,avx512f,avx512bw,avx512vl,avx512vnni")))
#define MIDGE_X86_REGISTER "v"

namespace midge::simd::avx512 {

#include "midge/kernels/targets/simd/loops/vector.inc"

#include "midge/kernels/targets/x86/instructions.inc"

MIDGE_SIMD_INLINE I32 multiply_add(MixedQuads /*format*/, I32 sums, I32 inputs, I32 weights) {
  asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(inputs), "v"(weights));
  return sums;
}
MIDGE_SIMD_INLINE I32 multiply_add(ShortPairs /*format*/, I32 sums, I32 inputs, I32 weights) {
  asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(inputs), "v"(weights));
  return sums;
}

MIDGE_SIMD_INLINE I32 high_halves(I64 even, I64 odd) {
  constexpr uint16_t kEvenLanes = 0x5555;
  asm("vpshufd $0xF5, %1, %0%{%2%}" : "+v"(odd) : "v"(even), "Yk"(kEvenLanes));
  return as<I32>(odd);
}

MIDGE_SIMD_INLINE I32 with_sign_of(I32 sign, I32 size) { return sign < 0 ? -size : size; }

MIDGE_SIMD_INLINE bool any_negative(I32 values) {
  uint16_t signs = 0;
  asm("vpcmpgtd %1, %2, %0" : "=k"(signs) : "v"(values), "v"(I32{}));
  return signs != 0;
}

// Undoes the order that one round of packing leaves.
MIDGE_SIMD_INLINE I32 order_shorts(I32 shorts) {
  return permute_lanes(I32{0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15}, shorts);
}

// Undoes the order that two rounds of packing leave. It is a transposition, so it also prepares
// for two rounds of zipping.
MIDGE_SIMD_INLINE I32 order_packed(I32 bytes) {
  return permute_lanes(I32{0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15}, bytes);
}

MIDGE_SIMD_INLINE void store_interleaved(uint8_t* to, const I32 (&rows)[2]) {
  const I32 order = {0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15};
  const I32 a = permute_lanes(order, rows[0]);
  const I32 b = permute_lanes(order, rows[1]);
  store(to, zip_low_shorts(a, b));
  store(to + kVectorBytes, zip_high_shorts(a, b));
}

MIDGE_SIMD_INLINE void store_interleaved(uint8_t* to, const I32 (&rows)[4]) {
  const I32 a = order_packed(rows[0]);
  const I32 b = order_packed(rows[1]);
  const I32 c = order_packed(rows[2]);
  const I32 d = order_packed(rows[3]);
  const I32 low[2] = {zip_low_bytes(a, b), zip_low_bytes(c, d)};
  const I32 high[2] = {zip_high_bytes(a, b), zip_high_bytes(c, d)};
  store(to, zip_low_shorts(low[0], low[1]));
  store(to + kVectorBytes, zip_high_shorts(low[0], low[1]));
  store(to + 2 * kVectorBytes, zip_low_shorts(high[0], high[1]));
  store(to + 3 * kVectorBytes, zip_high_shorts(high[0], high[1]));
}

// The bytes that a mask leaves out are not accessed, and cannot fault.
MIDGE_SIMD_INLINE I32 load_part(const void* from, int count) {
  const uint64_t mask = (uint64_t{1} << count) - 1;
  I32 bytes;
  asm("vmovdqu8 %1, %0%{%2%}%{z%}"
      : "=v"(bytes)
      : "m"(*static_cast<const char(*)[kVectorBytes]>(from)), "Yk"(mask));
  return bytes;
}
MIDGE_SIMD_INLINE void store_part(void* to, I32 bytes, int first, int count) {
  const uint64_t mask = UINT64_MAX >> (kVectorBytes - count) << first;
  auto* base = reinterpret_cast<char(*)[kVectorBytes]>(reinterpret_cast<uintptr_t>(to) - first);
  asm("vmovdqu8 %1, %0%{%2%}" : "+m"(*base) : "v"(bytes), "Yk"(mask));
}

#include "midge/kernels/targets/x86/rescale.inc"

#include "midge/kernels/targets/simd/loops/loops.inc"

}  // namespace midge::simd::avx512

#undef MIDGE_X86_BINARY
#undef MIDGE_X86_WIDEN
#undef MIDGE_X86_REGISTER
#undef MIDGE_SIMD
#endif
