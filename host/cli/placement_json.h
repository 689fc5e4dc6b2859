#pragma once

#include <optional>

#include "cli/json.h"
#include "midge/placement_report.h"

namespace midge::host {

inline Json placement_json(const PlacementReport& placement) {
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  Json layers = Json::array();
  for (const LayerPlacement& layer : placement.layers) {
    const bool on_cpu = layer.accelerator.empty();
    layers.push_back({{"subgraph", layer.subgraph},
                      {"index", layer.index},
                      {"operator", layer.operation},
                      {"macs", or_null(layer.macs)},
                      {"accelerator", on_cpu ? Json() : Json(layer.accelerator)},
                      {"partition", layer.partition < 0 ? Json() : Json(layer.partition)},
                      {"reason", on_cpu ? Json(layer.reason) : Json()}});
  }
  return {{"accelerated_share", or_null(placement.accelerated_share())}, {"layers", layers}};
}

}  // namespace midge::host
