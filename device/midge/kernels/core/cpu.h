#pragma once

#include "midge/kernels/core/isa.h"

#if MIDGE_BUILDS_NEON && defined(__linux__)
#include <sys/auxv.h>
#elif MIDGE_BUILDS_X86
#include <cpuid.h>
#endif

namespace midge {

#if MIDGE_BUILDS_X86
// 1 for AVX2 with FMA, 2 for AVX-512 with VNNI as well, or else 0. __builtin_cpu_supports() would
// need a library that some toolchains lack.
inline int x86_vector_level() {
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  if (__get_cpuid(1, &a, &b, &c, &d) == 0 || !has(c, bit_OSXSAVE | bit_AVX | bit_FMA)) return 0;

  // Wide registers are safe only if the operating system saves them when it switches threads.
  constexpr unsigned kSaves256Bits = 0x06;
  constexpr unsigned kSaves512Bits = 0xE6;
  unsigned saved = 0;
  asm volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d) == 0) return 0;
  if (!has(saved, kSaves256Bits) || !has(b, bit_AVX2)) return 0;
  const bool has_vnni = has(b, bit_AVX512F | bit_AVX512BW | bit_AVX512VL) && has(c, bit_AVX512VNNI);
  return has(saved, kSaves512Bits) && has_vnni ? 2 : 1;
}
#endif

// The instruction sets that this build has kernels for and this CPU can run.
inline IsaSet native_isas() {
#if MIDGE_BUILDS_X86
  // A virtual machine takes longer to answer than a small model takes to load, so it is asked once.
  static int known_level = -1;
  int level = __atomic_load_n(&known_level, __ATOMIC_RELAXED);
  if (level < 0) {
    level = x86_vector_level();
    __atomic_store_n(&known_level, level, __ATOMIC_RELAXED);
  }
  return IsaSet()
      .with(Isa::kScalar)
      .with(Isa::kAvx2, level >= 1)
      .with(Isa::kAvx512Vnni, level >= 2);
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
