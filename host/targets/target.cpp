#include "targets/target.h"

#include <fmt/ranges.h>

#include "base/system.h"
#include "midge/error.h"
#include "midge/kernels/core/cpu.h"

namespace midge::host {
namespace {

// Debian's GCC for Xtensa emits only the ESP8266's instructions, and Clang's own assembler
// misplaces literals. The C library is built for the call0 ABI, so the rest is too.
Toolchain xtensa_toolchain() {
  const std::string root = "/usr/lib/xtensa-lx106-elf";
  return {{"xtensa-lx106-elf-gcc"},
          "",
          {"clang-22 llvm-22 gcc-xtensa-lx106 picolibc-xtensa-lx106-elf"},
          {{"-L" + root + "/lib/release", "-Wl,--no-relax,-z,noexecstack"}},
          {"clang-22", "--target=xtensa", "-fno-integrated-as", "-fno-addrsig",
           "-fomit-frame-pointer", "-isystem", root + "/include"},
          {"llvm-mc-22", "-triple=xtensa", "-mcpu=esp32", "-filetype=obj"}};
}

Toolchain pie_toolchain() {
  Toolchain toolchain = xtensa_toolchain();
  toolchain.preamble = "firmware/pie_assembler.h";
  return toolchain;
}

// Clang 22 takes no -mcpu for these chips, and crashes on some code if it is told of their FPU.
// `chip` is defined as ESP-IDF would define it.
Words esp32_flags(const std::string& chip) {
  Words flags = {"-DCONFIG_IDF_TARGET_" + chip + "=1"};
  for (const char* feature : {"+density", "+mul16", "+mul32", "+mul32high", "+div32", "+minmax",
                              "+sext", "+nsa", "+clamps", "+loop", "+mac16"}) {
    flags.insert(flags.end(), {"-Xclang", "-target-feature", "-Xclang", feature});
  }
  return flags;
}

std::vector<Target> make_targets() {
  // Linked whole on Windows, a program needs none of its compiler's DLLs on the PATH.
  const Toolchain native = {
      {"c++", "g++", "clang++"},
      "CXX",
      {"g++", "winget install BrechtSanders.WinLibs.POSIX.UCRT", "xcode-select --install"},
      {kThisSystem == System::kWindows ? Words{"-static"} : Words{}}};
  // Homebrew's formula for it has no C library, and the cask is Arm's own build.
  const Toolchain arm = {
      {"arm-none-eabi-gcc"},
      "MIDGE_ARM_GCC",
      {"gcc-arm-none-eabi libnewlib-arm-none-eabi", "winget install Arm.GnuArmEmbeddedToolchain",
       "brew install --cask gcc-arm-embedded"}};
  // Debian's has its C library in a package of its own, and the others bring newlib.
  const std::string platformio_riscv =
      "pkg install --global --tool espressif/toolchain-riscv32-esp";
  const Toolchain riscv = {{"riscv64-unknown-elf-gcc", "riscv32-esp-elf-gcc", "riscv-none-elf-gcc"},
                           "MIDGE_RISCV_GCC",
                           {"gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf",
                            "py -m pip install platformio\n  py -m platformio " + platformio_riscv,
                            "brew install platformio\n  pio " + platformio_riscv},
                           {{"--specs=picolibc.specs"}, {}}};
  const Toolchain aarch64 = {{"aarch64-linux-gnu-gcc", "aarch64-none-linux-gnu-gcc"},
                             "MIDGE_AARCH64_GCC",
                             {"g++-aarch64-linux-gnu"},
                             {{"-static", "-fno-pie"}}};

  const IsaSet scalar = IsaSet().with(Isa::kScalar);
  const IsaSet dsp = scalar.with(Isa::kArmDsp);
  const IsaSet helium = dsp.with(Isa::kHelium).with(Isa::kHeliumFloat);
  const IsaSet xtensa = scalar.with(Isa::kXtensa);
  const auto hard_float = [](const std::string& cpu, const std::string& fpu) {
    return Words{"-mcpu=" + cpu, "-mthumb", "-mfloat-abi=hard", "-mfpu=" + fpu};
  };
  // From results on hardware in MLPerf Tiny, which docs/boards.md lists.
  const Timing m4_timing = {1, Factors{1.03, 1.32}};
  const Timing m33_timing = {1, Factors{0.78, 1.37}};
  const Timing m7_timing = {2, Factors{0.57, 0.87}};
  const Platform chip = Platform::kMicrocontroller;
  return {
      {"host", Platform::kHost, native_isas(), native, {}, this_machine()},
      // QEMU's only Cortex-M0 board has 16 KB of RAM, so Armv6-M code runs on a Cortex-M3.
      {"cortex-m0plus",
       chip,
       scalar.with(Isa::kArmV6m),
       arm,
       {"-mcpu=cortex-m0plus", "-mthumb"},
       mps2_an385()},
      {"cortex-m4", chip, dsp, arm, hard_float("cortex-m4", "fpv4-sp-d16"), mps2_an386(),
       m4_timing},
      {"cortex-m7", chip, dsp, arm, hard_float("cortex-m7", "fpv5-d16"), mps2_an500(), m7_timing},
      {"cortex-m33", chip, dsp, arm, hard_float("cortex-m33", "fpv5-sp-d16"), mps2_an505(),
       m33_timing},
      {"cortex-m55", chip, helium, arm, hard_float("cortex-m55", "auto"), mps3_an547()},
      {"cortex-m85", chip, helium, arm, hard_float("cortex-m85", "auto"), std::nullopt, Timing{2}},
      {"rv32imc",
       chip,
       scalar.with(Isa::kRiscV),
       riscv,
       {"-march=rv32imc", "-mabi=ilp32"},
       riscv_virt()},
      {"esp32", chip, xtensa, xtensa_toolchain(), esp32_flags("ESP32"), xtensa_sim()},
      {"esp32s3", chip, xtensa.with(Isa::kPie), pie_toolchain(), esp32_flags("ESP32S3"),
       xtensa_sim_with_pie()},
      {"aarch64", Platform::kLinuxBoard, scalar.with(Isa::kNeon), aarch64, {}, aarch64_user_mode()},
      // A plain 32-bit core, without SIMD or floating point, stands in for any other chip.
      {"generic", chip, scalar, arm, {"-mcpu=cortex-m3", "-mthumb"}, mps2_an385()},
  };
}

}  // namespace

const EmulatedBoard& Target::board() const {
  if (emulated_board) return *emulated_board;
  const std::string message = fmt::format(
      "there is no emulator for {}, so midge can check and compile for it but not run.", name);
  for (const Target& other : all_targets()) {
    if (other.isas != isas || !other.emulated_board) continue;
    throw Error(fmt::format("{} --target {} has the same kernels and the same results.", message,
                            other.name));
  }
  throw Error(message + " --target host gives the same results.");
}

const std::vector<Target>& all_targets() {
  static const std::vector<Target> targets = make_targets();
  return targets;
}

Words target_names() {
  Words names;
  for (const Target& target : all_targets()) names.push_back(target.name);
  return names;
}

const Target& find_target(std::string_view name) {
  for (const Target& target : all_targets()) {
    if (target.name == name) return target;
  }
  throw Error(fmt::format("there is no target '{}'; choose from {}", name,
                          fmt::join(target_names(), ", ")));
}

}  // namespace midge::host
