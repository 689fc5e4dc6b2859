// The instruction sets that kernels are tuned for.
#pragma once

#include <stdint.h>

#if defined(__GNUC__) && defined(__x86_64__)
#define MIDGE_BUILDS_X86 1
#else
#define MIDGE_BUILDS_X86 0
#endif

#if defined(__GNUC__) && defined(__aarch64__) && defined(__ARM_NEON)
#define MIDGE_BUILDS_NEON 1
#else
#define MIDGE_BUILDS_NEON 0
#endif

#if defined(__GNUC__) && defined(__ARM_FEATURE_MVE)
#define MIDGE_BUILDS_HELIUM 1
#define MIDGE_BUILDS_HELIUM_FLOAT ((__ARM_FEATURE_MVE & 2) != 0)
#else
#define MIDGE_BUILDS_HELIUM 0
#define MIDGE_BUILDS_HELIUM_FLOAT 0
#endif

#if defined(__GNUC__) && defined(__thumb2__) && defined(__ARM_FEATURE_DSP)
#define MIDGE_BUILDS_ARM_DSP 1
#else
#define MIDGE_BUILDS_ARM_DSP 0
#endif

#if defined(__GNUC__) && defined(__ARM_ARCH_6M__)
#define MIDGE_BUILDS_ARMV6M 1
#else
#define MIDGE_BUILDS_ARMV6M 0
#endif

#if defined(__GNUC__) && defined(__riscv_mul) && __riscv_xlen == 32 && !defined(__riscv_32e)
#define MIDGE_BUILDS_RISCV 1
#else
#define MIDGE_BUILDS_RISCV 0
#endif

// ESP-IDF names the chip, which no compiler does. GCC names the core's options from version 13 on.
#if defined(__XTENSA__) && defined(__has_include)
#if __has_include("sdkconfig.h")
#include "sdkconfig.h"
#endif
#endif

#if defined(__GNUC__) && defined(__XTENSA__) && defined(CONFIG_IDF_TARGET_ESP32S3)
#define MIDGE_BUILDS_PIE 1
#else
#define MIDGE_BUILDS_PIE 0
#endif

#if MIDGE_BUILDS_PIE || \
    (defined(__GNUC__) && defined(__XTENSA__) && defined(CONFIG_IDF_TARGET_ESP32))
#define MIDGE_BUILDS_XTENSA 1
#elif defined(__XTENSA_EL__) && defined(__XCHAL_HAVE_MAC16)
#define MIDGE_BUILDS_XTENSA                                                                      \
  (__XCHAL_HAVE_MAC16 && __XCHAL_HAVE_LOOPS && __XCHAL_HAVE_MUL32_HIGH && __XCHAL_HAVE_MINMAX && \
   __XCHAL_HAVE_SEXT && __XCHAL_HAVE_ADDX)
#else
#define MIDGE_BUILDS_XTENSA 0
#endif

namespace midge {

// In order of preference.
enum class Isa : uint8_t {
  kAvx512Vnni,
  kAvx2,
  kNeonDot,
  kNeon,
  kHeliumFloat,
  kHelium,
  kArmDsp,
  kArmV6m,
  kRiscV,
  kPie,       // The ESP32-S3's vector instructions.
  kXtensa,    // The ESP32's MAC16 and zero-overhead loops.
  kScalar,    // Tuned, but plain C++ that any chip runs.
  kPortable,  // The reference kernels.
};

class IsaSet {
 public:
  constexpr IsaSet() = default;

  constexpr IsaSet with(Isa isa, bool present = true) const {
    return IsaSet(bits_ | (present ? bit(isa) : 0));
  }
  constexpr bool has(Isa isa) const { return (bits_ & bit(isa)) != 0; }
  constexpr bool operator==(IsaSet other) const { return bits_ == other.bits_; }
  constexpr bool operator!=(IsaSet other) const { return bits_ != other.bits_; }

 private:
  constexpr explicit IsaSet(uint32_t bits) : bits_(bits) {}
  static constexpr uint32_t bit(Isa isa) { return 1U << static_cast<unsigned>(isa); }

  uint32_t bits_ = 1U << static_cast<unsigned>(Isa::kPortable);
};

// Those whose kernels have a run() in this build.
constexpr IsaSet kBuiltIsas = IsaSet()
                                  .with(Isa::kAvx512Vnni, MIDGE_BUILDS_X86)
                                  .with(Isa::kAvx2, MIDGE_BUILDS_X86)
                                  .with(Isa::kNeonDot, MIDGE_BUILDS_NEON)
                                  .with(Isa::kNeon, MIDGE_BUILDS_NEON)
                                  .with(Isa::kHeliumFloat, MIDGE_BUILDS_HELIUM_FLOAT)
                                  .with(Isa::kHelium, MIDGE_BUILDS_HELIUM)
                                  .with(Isa::kArmDsp, MIDGE_BUILDS_ARM_DSP)
                                  .with(Isa::kArmV6m, MIDGE_BUILDS_ARMV6M)
                                  .with(Isa::kRiscV, MIDGE_BUILDS_RISCV)
                                  .with(Isa::kPie, MIDGE_BUILDS_PIE)
                                  .with(Isa::kXtensa, MIDGE_BUILDS_XTENSA)
                                  .with(Isa::kScalar);

}  // namespace midge
