#include "targets/emulated_board.h"

#include <fcntl.h>
#include <fmt/core.h>

namespace midge::host {
namespace {

constexpr uint32_t kMiB = 1 << 20;

// Debian splits QEMU into packages.
Install qemu(const std::string& package) {
  return {package, "winget install SoftwareFreedomConservancy.QEMU", "brew install qemu"};
}

Words system_emulator(const std::string& program, const Words& machine) {
  Words words = {program, "-display", "none", "-monitor", "none", "-serial", "none"};
  words.insert(words.end(), machine.begin(), machine.end());
  words.insert(words.end(), {"-semihosting", "-kernel"});
  return words;
}

// One of Arm's FPGA boards. QEMU models no cycle counter for them, but -icount makes each
// instruction take 128 ns of the board's time, which the counters of its FPGA block measure.
EmulatedBoard arm_board(const std::string& machine, uint32_t fpga_address, int fpga_megahertz,
                        const MemoryMap& memory) {
  return {machine,
          system_emulator("qemu-system-arm", {"-M", machine, "-icount", "shift=7,sleep=off"}),
          qemu("qemu-system-arm"),
          {"firmware/bare_metal.cpp", "firmware/cortex_m.cpp"},
          {fmt::format("-DBOARD_FPGA_ADDRESS={:#x}", fpga_address),
           fmt::format("-DBOARD_FPGA_MEGAHERTZ={}", fpga_megahertz)},
          memory};
}

EmulatedBoard mps2_board(const std::string& machine, uint32_t psram_address) {
  return arm_board(machine, 0x40028000, 25,
                   {{0, 4 * kMiB}, {0x20000000, 4 * kMiB}, {psram_address, 16 * kMiB}});
}

}  // namespace

EmulatedBoard this_machine() {
  return {"host", {}, {}, {"firmware/hosted.cpp"}, {}, {}, Counter::kNanoseconds};
}

EmulatedBoard aarch64_user_mode() {
  return {"user mode",          {"qemu-aarch64"},
          {"qemu-user"},        {"firmware/hosted.cpp"},
          {"-DBOARD_TRACED=1"}, {},
          Counter::kTraceMarks, {"-cpu", "cortex-a53"}};
}

EmulatedBoard mps2_an385() { return mps2_board("mps2-an385", 0x21000000); }
EmulatedBoard mps2_an386() { return mps2_board("mps2-an386", 0x21000000); }
EmulatedBoard mps2_an500() { return mps2_board("mps2-an500", 0x60000000); }

EmulatedBoard mps2_an505() {
  return arm_board("mps2-an505", 0x50302000, 20,
                   {{0x10000000, 4 * kMiB}, {0x38000000, 4 * kMiB}, {0x80000000, 16 * kMiB}});
}

EmulatedBoard mps3_an547() {
  return arm_board("mps3-an547", 0x49302000, 20,
                   {{0, kMiB / 2}, {0x21000000, 4 * kMiB}, {0x60000000, 512 * kMiB}});
}

EmulatedBoard riscv_virt() {
  return {"virt",
          system_emulator("qemu-system-riscv32", {"-M", "virt", "-m", "512M", "-bios", "none",
                                                  "-icount", "shift=0,sleep=off"}),
          qemu("qemu-system-misc"),
          {"firmware/bare_metal.cpp", "firmware/riscv.cpp"},
          {},
          {{0x80000000, 4 * kMiB}, {0x80400000, 4 * kMiB}, {0x80800000, 504 * kMiB}}};
}

// Its core is the nearest to an ESP32's. The simulator gives a program's flags to this machine's
// open() as they are.
EmulatedBoard xtensa_sim() {
  return {"sim",
          system_emulator("qemu-system-xtensa", {"-M", "sim", "-cpu", "de233_fpu", "-m", "512M",
                                                 "-icount", "shift=7,sleep=off"}),
          qemu("qemu-system-misc"),
          {"firmware/bare_metal.cpp", "firmware/xtensa.cpp", "firmware/xtensa_arithmetic.cpp",
           "firmware/xtensa.ld"},
          {fmt::format("-DBOARD_WRITE_FLAGS={}", O_WRONLY | O_CREAT | O_TRUNC)},
          {{0xfe000000, 4 * kMiB}, {4 * kMiB, 4 * kMiB}, {8 * kMiB, 504 * kMiB}}};
}

// No core in QEMU has the ESP32-S3's vector instructions, so the firmware brings a model of them.
EmulatedBoard xtensa_sim_with_pie() {
  EmulatedBoard board = xtensa_sim();
  board.sources.emplace_back("firmware/pie_model.cpp");
  return board;
}

}  // namespace midge::host
