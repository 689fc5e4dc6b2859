#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/job.h"
#include "runner/layer_clock.h"
#include "runner/outline.h"

namespace midge::host {

// What firmware pays for a model, over the same firmware without it.
struct Footprint {
  uint64_t load_instructions = 0;
  uint64_t stack_bytes = 0;
  uint64_t ram_bytes = 0;    // The arena, the peak stack and the runtime's objects.
  uint64_t flash_bytes = 0;  // Code, constants and initialised data, the model included.
  // For a core whose speed is known against a Cortex-M4's, unless the invocation is very long.
  std::optional<uint64_t> modelled_cycles;
  std::string compiler;  // Its path, if it is not the one on the PATH.
  std::string firmware;  // The ELF file that was measured.
};

// Costs are instructions on an emulator, and the median of many times, in nanoseconds, on the host.
struct Measurement {
  uint64_t cost = 0;
  LayerCosts layer_costs;
  size_t invocations = 1;
  size_t arena_bytes = 0;
  std::optional<Footprint> footprint;  // On an emulator.
  // On the host. The load is 0 for compiled code.
  uint64_t load_nanoseconds = 0;
  uint64_t first_nanoseconds = 0;

  // Of the whole invocation. The layers' shares leave out the little that passes between them.
  double share(uint64_t layer_cost) const {
    return static_cast<double>(layer_cost) / static_cast<double>(cost != 0 ? cost : 1);
  }
};

// Measures an invocation on the first sample of `inputs`.
Measurement measure(const Job& job, const Outline& outline, std::vector<Array> inputs);

}  // namespace midge::host
