#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "midge/kernels/core/isa.h"
#include "targets/emulated_board.h"
#include "targets/timing.h"

namespace midge::host {

struct Toolchain {
  // What its gcc is called, the usual name first. Its other tools have the same prefix.
  Words gcc_names;
  std::string variable;  // Of the environment, in which a user can name the gcc.
  Install install;
  // For each use of gcc. They choose a C library, and the first that works is taken.
  std::vector<Words> flag_choices = {{}};

  // Where gcc cannot compile for the chip, it only links. The first command then makes assembly
  // from each source, and the second an object from that.
  Words front_end = {};
  Words assembler = {};
  // A header of the firmware that goes in front of each source, if any.
  std::string preamble = {};
};

enum class Platform : uint8_t { kHost, kLinuxBoard, kMicrocontroller };

// All that midge knows about a kind of chip. To plan, check or compile for it takes only the first
// three fields.
struct Target {
  std::string name;
  Platform platform;
  IsaSet isas;  // Those that every chip of this target has.
  Toolchain toolchain;
  Words cpu_flags;
  std::optional<EmulatedBoard> emulated_board;
  Timing timing = {};

  bool is_host() const { return platform == Platform::kHost; }
  bool is_microcontroller() const { return platform == Platform::kMicrocontroller; }
  // Throws Error if it has none, and names a target with the same kernels that has.
  const EmulatedBoard& board() const;
};

// The host comes first.
const std::vector<Target>& all_targets();
Words target_names();
// Throws Error, with the valid names, if there is none.
const Target& find_target(std::string_view name);

}  // namespace midge::host
