// Where a target's programs run: QEMU's boards, and this machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace midge::host {

using Words = std::vector<std::string>;

// How each system gets a tool.
struct Install {
  std::string debian = {};  // Its packages.
  // Whole commands, or nothing if only Linux has the tool.
  std::string windows = {};
  std::string macos = {};
};

struct AddressRange {
  uint32_t origin = 0;
  uint32_t bytes = 0;
};

// How a board without an operating system uses its memories.
struct MemoryMap {
  AddressRange code;
  AddressRange stack;
  AddressRange data;  // Weights, variables and the arena, so the largest.
};

// What board::count() returns.
enum class Counter {
  kNanoseconds,
  kInstructions,
  kTraceMarks,  // 0, 1, 2...: the emulator has no counter, but its trace shows each call.
};

struct EmulatedBoard {
  std::string name;
  Words emulator;    // The program's path follows. Empty to run it directly.
  Install install;   // The emulator's.
  Words sources;     // Its support code, and any rules that go before bare_metal.ld.
  Words defines;     // For that code.
  MemoryMap memory;  // All zero under an operating system.
  Counter counter = Counter::kInstructions;
  // What holds the emulator to the target's instruction sets. Without it, kernel tests reach
  // optional extensions too.
  Words strict_options = {};

  bool bare_metal() const { return memory.code.bytes != 0; }
};

EmulatedBoard this_machine();
EmulatedBoard aarch64_user_mode();
EmulatedBoard mps2_an385();  // Cortex-M3
EmulatedBoard mps2_an386();  // Cortex-M4
EmulatedBoard mps2_an500();  // Cortex-M7
EmulatedBoard mps2_an505();  // Cortex-M33
EmulatedBoard mps3_an547();  // Cortex-M55
EmulatedBoard riscv_virt();
EmulatedBoard xtensa_sim();
EmulatedBoard xtensa_sim_with_pie();

}  // namespace midge::host
