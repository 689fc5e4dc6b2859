#pragma once

#include "midge/kernels/core/isa.h"

#if MIDGE_BUILDS_NEON && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace midge {

// The instruction sets that this build has kernels for and this CPU can run.
inline IsaSet native_isas() {
#if MIDGE_BUILDS_X86
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool vnni = avx2 && __builtin_cpu_supports("avx512vnni") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return IsaSet().with(Isa::kScalar).with(Isa::kAvx2, avx2).with(Isa::kAvx512Vnni, vnni);
#elif MIDGE_BUILDS_NEON
#if defined(__ARM_FEATURE_DOTPROD)
  const bool dot = true;
#elif defined(__linux__)
  const bool dot = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  const bool dot = false;
#endif
  return IsaSet().with(Isa::kScalar).with(Isa::kNeon).with(Isa::kNeonDot, dot);
#else
  return kBuiltIsas;
#endif
}

}  // namespace midge
