#pragma once

#include "midge/types/status.h"

namespace midge {

class Graph;
struct Requirement;

// All that the loader knows of a Placement, so that firmware without one links none of its code.
struct PlacementHooks {
  // Lowers the layers of a subgraph in the placement's order.
  Status (*lower)(PlacementHooks& self, Graph& graph);
  // Whether accelerators took every layer that has this requirement.
  bool (*covers)(const PlacementHooks& self, const Requirement& requirement);
};

}  // namespace midge
