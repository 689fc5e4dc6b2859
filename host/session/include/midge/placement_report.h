#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace midge::host {

struct LayerPlacement {
  int subgraph = 0;
  int index = 0;
  std::string operation;         // "CONV_2D"
  std::string accelerator;       // Empty for the CPU.
  int partition = -1;            // Counted from 0 in each subgraph.
  std::optional<uint64_t> macs;  // Not known of compiled code, such as "edgetpu-custom-op".
  std::string reason;            // Why it stayed on the CPU.
};

// Where the layers of a loaded model run.
struct PlacementReport {
  std::vector<LayerPlacement> layers;  // In the file's order.

  // The part of the MACs that accelerators do, from 0 to 1. Empty if there are none to count, or
  // if a layer hides its own.
  std::optional<double> accelerated_share() const;

  // A summary, then a line for each layer.
  std::string text() const;
};

}  // namespace midge::host
