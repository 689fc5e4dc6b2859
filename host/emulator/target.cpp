#include "emulator/target.h"

#include <fmt/format.h>

#include <cstdlib>

#include "midge/error.h"
#include "midge/kernels/cpu.h"

namespace midge::host {
namespace {

constexpr uint32_t kMiB = 1 << 20;

Words system_emulator(const std::string& program, const Words& machine) {
  Words words = {program, "-display", "none", "-monitor", "none", "-serial", "none"};
  words.insert(words.end(), machine.begin(), machine.end());
  words.insert(words.end(), {"-semihosting", "-kernel"});
  return words;
}

// One of Arm's FPGA boards. QEMU models no cycle counter for them, but -icount makes each
// instruction take 128 ns of the board's time, which the counters of its FPGA block measure.
Board arm_board(const std::string& machine, uint32_t fpga_address, int fpga_megahertz,
                const MemoryMap& memory) {
  return {machine,
          system_emulator("qemu-system-arm", {"-M", machine, "-icount", "shift=7,sleep=off"}),
          "qemu-system-arm",
          {"firmware/bare_metal.cpp", "firmware/cortex_m.cpp"},
          {fmt::format("-DBOARD_FPGA_ADDRESS={:#x}", fpga_address),
           fmt::format("-DBOARD_FPGA_MEGAHERTZ={}", fpga_megahertz)},
          memory};
}

Board mps2_board(const std::string& machine, uint32_t psram_address) {
  return arm_board(machine, 0x40028000, 25,
                   {{0, 4 * kMiB}, {0x20000000, 4 * kMiB}, {psram_address, 16 * kMiB}});
}

std::vector<Target> make_targets() {
  const Toolchain native = {"", "g++", {}};
  const Toolchain arm = {"arm-none-eabi-", "gcc-arm-none-eabi libnewlib-arm-none-eabi", {}};
  const Toolchain riscv = {"riscv64-unknown-elf-",
                           "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf",
                           {"--specs=picolibc.specs"}};
  const Toolchain aarch64 = {
      "aarch64-linux-gnu-", "g++-aarch64-linux-gnu", {"-static", "-fno-pie"}};

  const Board this_machine = {
      "host", {}, "", {"firmware/hosted.cpp"}, {}, {}, Counter::kNanoseconds};
  const Board linux_user = {
      "user mode", {"qemu-aarch64"},    "qemu-user", {"firmware/hosted.cpp"}, {"-DBOARD_TRACED=1"},
      {},          Counter::kTraceMarks};
  // QEMU's only Cortex-M0 board has 16 KB of RAM, so Armv6-M code runs on this Cortex-M3.
  const Board an385 = mps2_board("mps2-an385", 0x21000000);
  const Board an386 = mps2_board("mps2-an386", 0x21000000);
  const Board an500 = mps2_board("mps2-an500", 0x60000000);
  const Board an505 =
      arm_board("mps2-an505", 0x50302000, 20,
                {{0x10000000, 4 * kMiB}, {0x38000000, 4 * kMiB}, {0x80000000, 16 * kMiB}});
  const Board an547 = arm_board("mps3-an547", 0x49302000, 20,
                                {{0, kMiB / 2}, {0x21000000, 4 * kMiB}, {0x60000000, 512 * kMiB}});
  const Board virt = {
      "virt",
      system_emulator("qemu-system-riscv32", {"-M", "virt", "-m", "512M", "-bios", "none",
                                              "-icount", "shift=0,sleep=off"}),
      "qemu-system-misc",
      {"firmware/bare_metal.cpp", "firmware/riscv.cpp"},
      {},
      {{0x80000000, 4 * kMiB}, {0x80400000, 4 * kMiB}, {0x80800000, 504 * kMiB}}};

  const IsaSet scalar = IsaSet().with(Isa::kScalar);
  const IsaSet dsp = scalar.with(Isa::kArmDsp);
  const IsaSet helium = dsp.with(Isa::kHelium).with(Isa::kHeliumFloat);
  const auto hard_float = [](const std::string& cpu, const std::string& fpu) {
    return Words{"-mcpu=" + cpu, "-mthumb", "-mfloat-abi=hard", "-mfpu=" + fpu};
  };
  return {
      {"host", native, {}, native_isas(), this_machine},
      {"cortex-m0plus", arm, {"-mcpu=cortex-m0plus", "-mthumb"}, scalar.with(Isa::kArmV6m), an385},
      {"cortex-m4", arm, hard_float("cortex-m4", "fpv4-sp-d16"), dsp, an386},
      {"cortex-m7", arm, hard_float("cortex-m7", "fpv5-d16"), dsp, an500},
      {"cortex-m33", arm, hard_float("cortex-m33", "fpv5-sp-d16"), dsp, an505},
      {"cortex-m55", arm, hard_float("cortex-m55", "auto"), helium, an547},
      {"rv32imc", riscv, {"-march=rv32imc", "-mabi=ilp32"}, scalar.with(Isa::kRiscV), virt},
      {"aarch64", aarch64, {}, scalar.with(Isa::kNeon), linux_user, {"-cpu", "cortex-a53"}},
      // A plain 32-bit core, without SIMD or floating point, stands in for any other chip.
      {"generic", arm, {"-mcpu=cortex-m3", "-mthumb"}, scalar, an385},
  };
}

}  // namespace

std::string Toolchain::compiler() const {
  if (!prefix.empty()) return prefix + "gcc";
  const char* chosen = std::getenv("CXX");
  return chosen != nullptr && *chosen != '\0' ? chosen : "c++";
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
