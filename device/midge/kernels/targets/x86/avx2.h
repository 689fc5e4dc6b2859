// AVX2 with FMA: Haswell, Zen and later.
#pragma once

#include "midge/kernels/core/header_of.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/targets/simd/format.h"

namespace midge::simd::avx2 {

// The one multiplication of bytes, vpmaddubsw, saturates. Exact sums need 16-bit operands.
struct Target : VectorUnit<8, 16, ShortPairs, ShortPairs> {
  static constexpr Isa kIsa = Isa::kAvx2;
};
MIDGE_HEADER_OF(Target)

}  // namespace midge::simd::avx2

#if MIDGE_BUILDS_X86
#include "midge/kernels/targets/simd/support.h"
#include "midge/kernels/targets/x86/unaligned_moves.h"

#define MIDGE_SIMD __attribute__((target("avx2,fma")))
#define MIDGE_X86_REGISTER "x"

namespace midge::simd::avx2 {

#include "midge/kernels/targets/simd/loops/vector.inc"

#include "midge/kernels/targets/x86/instructions.inc"

MIDGE_X86_BINARY(multiply_short_pairs, I32, I32, "vpmaddwd")
MIDGE_X86_BINARY(add_neighbours, I32, I32, "vphaddd")
MIDGE_X86_BINARY(add_neighbours, F32, F32, "vhaddps")
MIDGE_X86_BINARY(keep_odd_lanes_of_second, I32, I32, "vpblendd $0xAA,")
MIDGE_X86_BINARY(apply_sign, I32, I32, "vpsignd")

MIDGE_SIMD_INLINE I32 multiply_add(ShortPairs /*format*/, I32 sums, I32 inputs, I32 weights) {
  // As a plain +, GCC would postpone the additions of a whole tile and spill the products.
  asm("vpaddd %1, %0, %0" : "+x"(sums) : "x"(multiply_short_pairs(inputs, weights)));
  return sums;
}

MIDGE_SIMD_INLINE I32 load_lanes(ShortPairsOfBytes /*format*/, const void* from) {
  return widen_to_shorts(static_cast<const int8_t*>(from));
}

template <class Vector>
MIDGE_SIMD_INLINE Vector add_across(Vector a, Vector b, Vector c, Vector d) {
  const Vector halves = add_neighbours(add_neighbours(a, b), add_neighbours(c, d));
  return plus(halves, as<Vector>(permute_lanes(I32{4, 5, 6, 7, 0, 1, 2, 3}, as<I32>(halves))));
}

MIDGE_SIMD_INLINE I32 high_halves(I64 even, I64 odd) {
  return keep_odd_lanes_of_second(odd_lanes(as<I32>(even)), as<I32>(odd));
}

MIDGE_SIMD_INLINE I32 with_sign_of(I32 sign, I32 size) { return apply_sign(size, sign); }

MIDGE_SIMD_INLINE bool any_negative(I32 values) {
  int signs = 0;
  asm("vmovmskps %1, %0" : "=r"(signs) : "x"(values));
  return signs != 0;
}

// Undoes the order that one round of packing leaves, and prepares for one of zipping.
MIDGE_SIMD_INLINE I32 order_shorts(I32 shorts) {
  return permute_lanes(I32{0, 1, 4, 5, 2, 3, 6, 7}, shorts);
}

// Undoes the order that two rounds of packing leave.
MIDGE_SIMD_INLINE I32 order_packed(I32 bytes) {
  return permute_lanes(I32{0, 4, 1, 5, 2, 6, 3, 7}, bytes);
}

MIDGE_SIMD_INLINE void store_interleaved(uint8_t* to, const I32 (&rows)[2]) {
  const I32 a = order_shorts(rows[0]);
  const I32 b = order_shorts(rows[1]);
  store(to, zip_low_shorts(a, b));
  store(to + kVectorBytes, zip_high_shorts(a, b));
}

MIDGE_SIMD_INLINE I32 load_part(const void* from, int count) {
  return load_through_stack(from, count);
}
MIDGE_SIMD_INLINE void store_part(void* to, I32 bytes, int first, int count) {
  store_through_stack(to, bytes, first, count);
}

#include "midge/kernels/targets/x86/rescale.inc"

#include "midge/kernels/targets/simd/loops/loops.inc"

}  // namespace midge::simd::avx2

#undef MIDGE_X86_BINARY
#undef MIDGE_X86_WIDEN
#undef MIDGE_X86_REGISTER
#undef MIDGE_SIMD
#endif
