#include "compiler/emit/requirements.h"

#include <fmt/core.h>

#include <optional>
#include <set>

#include "program/listener.h"

namespace midge::host {
namespace {

struct Requirement {
  const char* macro;  // From isa.h.
  const char* cpu;
  const char* flags;
};

std::optional<Requirement> requirement_of(Isa isa) {
  switch (isa) {
    case Isa::kAvx512Vnni:
    case Isa::kAvx2:
      return {{"MIDGE_BUILDS_X86", "x86-64", "GCC or Clang and -m64"}};
    case Isa::kNeonDot:
    case Isa::kNeon:
      return {{"MIDGE_BUILDS_NEON", "AArch64 with Neon", "flags such as -march=armv8-a+simd"}};
    case Isa::kHeliumFloat:
      return {{"MIDGE_BUILDS_HELIUM_FLOAT", "Helium with floats",
               "flags such as -mcpu=cortex-m55 -mfloat-abi=hard"}};
    case Isa::kHelium:
      return {{"MIDGE_BUILDS_HELIUM", "Helium", "flags such as -mcpu=cortex-m55 -mfloat-abi=hard"}};
    case Isa::kArmDsp:
      return {{"MIDGE_BUILDS_ARM_DSP", "Arm's DSP instructions",
               "flags such as -mcpu=cortex-m4 -mthumb"}};
    case Isa::kArmV6m:
      return {{"MIDGE_BUILDS_ARMV6M", "Armv6-M", "flags such as -mcpu=cortex-m0plus -mthumb"}};
    case Isa::kRiscV:
      return {{"MIDGE_BUILDS_RISCV", "32-bit RISC-V with a multiplier",
               "flags such as -march=rv32imc -mabi=ilp32"}};
    case Isa::kPie:
      return {{"MIDGE_BUILDS_PIE", "the ESP32-S3",
               "an sdkconfig.h that sets CONFIG_IDF_TARGET_ESP32S3"}};
    case Isa::kXtensa:
      return {
          {"MIDGE_BUILDS_XTENSA", "the ESP32", "an sdkconfig.h that sets CONFIG_IDF_TARGET_ESP32"}};
    case Isa::kScalar:
    case Isa::kPortable:
      break;
  }
  return std::nullopt;
}

}  // namespace

CpuCheck print_cpu_check(const Program& program, const std::string& name) {
  // The most demanding comes first, so its flags are the ones that get named.
  std::set<Isa> isas;
  for (const ProgramStep* step : steps_in_code(program)) isas.insert(step->kernel->reflection->isa);
  std::string text;
  for (const Isa isa : isas) {
    const std::optional<Requirement> needed = requirement_of(isa);
    if (!needed) continue;
    text += fmt::format(
        "#{} !{}\n#error \"{}.cpp was generated for {}. Build it with {}, or give midge compile "
        "this chip's --target.\"\n",
        text.empty() ? "if" : "elif", needed->macro, name, needed->cpu, needed->flags);
  }
  if (text.empty()) return {};
  return {text + "#else\n", "\n#endif  // The CPU.\n"};
}

}  // namespace midge::host
