// AArch64 Advanced SIMD, with and without the dot-product extension.
#pragma once

#include "midge/kernels/core/header_of.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/targets/simd/format.h"

namespace midge::simd {

namespace neon {
// Every AArch64 CPU, such as the Cortex-A53 and A72 of the Raspberry Pi 3 and 4.
struct Target : VectorUnit<4, 32, Shorts, Shorts> {
  static constexpr Isa kIsa = Isa::kNeon;
};
MIDGE_HEADER_OF(Target)
}  // namespace neon

namespace neon_dot {
// Cortex-A55, Cortex-A76 and later, and Apple's cores.
struct Target : VectorUnit<4, 32, SignedQuads, Shorts> {
  static constexpr Isa kIsa = Isa::kNeonDot;
  template <class Value>
  static constexpr bool kSpeedsUp = kIsSame<Value, int8_t>;
};
MIDGE_HEADER_OF(Target)
}  // namespace neon_dot

}  // namespace midge::simd

#if MIDGE_BUILDS_NEON
#include "midge/kernels/targets/simd/support.h"

#define MIDGE_SIMD

namespace midge::simd::neon {

#include "midge/kernels/targets/simd/loops/vector.inc"

#include "midge/kernels/targets/neon/instructions.inc"
#include "midge/kernels/targets/simd/loops/loops.inc"

}  // namespace midge::simd::neon

#undef MIDGE_SIMD
#if defined(__ARM_FEATURE_DOTPROD)
#define MIDGE_SIMD
#elif defined(__clang__)
#define MIDGE_SIMD __attribute__((target("dotprod")))
#else
// GCC only inlines a function into one with all of its extensions, so this names those that -mcpu
// may have enabled. The compiler never uses them unasked.
#define MIDGE_SIMD __attribute__((target("arch=armv8.2-a+dotprod+crypto")))
#endif

namespace midge::simd::neon_dot {

#include "midge/kernels/targets/simd/loops/vector.inc"

#include "midge/kernels/targets/neon/instructions.inc"

MIDGE_SIMD_INLINE I32 load_lanes(SignedQuads /*format*/, const void* from) { return load(from); }
MIDGE_SIMD_INLINE FirstLane<float> load_shared(SignedQuads /*format*/, const void* from) {
  return {load_unaligned<float>(from)};
}
MIDGE_SIMD_INLINE I32 multiply_add(SignedQuads /*format*/, I32 sums, I32 inputs, I32 weights) {
  asm("sdot %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(weights), "w"(inputs));
  return sums;
}
MIDGE_SIMD_INLINE I32 multiply_add(SignedQuads /*format*/, I32 sums, FirstLane<float> input,
                                   I32 weights) {
  asm("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sums) : "w"(weights), "w"(input.value));
  return sums;
}

#include "midge/kernels/targets/simd/loops/loops.inc"

}  // namespace midge::simd::neon_dot

#undef MIDGE_SIMD
#endif
