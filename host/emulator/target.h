#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "midge/kernels/isa.h"

namespace midge::host {

using Words = std::vector<std::string>;

struct Toolchain {
  std::string prefix;    // Of gcc, size and addr2line. Empty for the machine's own compiler.
  std::string packages;  // Debian's names for it.
  Words flags;           // For compiling and linking.

  std::string compiler() const;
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

// Where programs for a target run.
struct Board {
  std::string name;
  Words emulator;        // The program's path follows. Empty to run it directly.
  std::string packages;  // Debian's name for the emulator.
  Words sources;         // Its support code.
  Words defines;         // For that code.
  MemoryMap memory;      // All zero under an operating system.
  Counter counter = Counter::kInstructions;

  bool bare_metal() const { return memory.code.bytes != 0; }
};

struct Target {
  std::string name;
  Toolchain toolchain;
  Words cpu_flags;
  IsaSet isas;  // Those that every chip of this target has.
  Board board;
  // What holds the emulator to `isas`. Without it, kernel tests reach optional extensions too.
  Words emulator_options = {};

  bool emulated() const { return !board.emulator.empty(); }
};

// The host comes first.
const std::vector<Target>& all_targets();
Words target_names();
// Throws Error, with the valid names, if there is none.
const Target& find_target(std::string_view name);

}  // namespace midge::host
