#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "program/program.h"

namespace midge::host {

using LayerCosts = std::map<LayerKey, uint64_t>;

// Shares out an invocation's cost. IF and WHILE are charged only what their inner layers are not.
class LayerClock {
 public:
  // `elapsed` is the cost since the previous call.
  void begin(LayerKey layer, uint64_t elapsed) {
    if (!open_.empty()) costs_[open_.back()] += elapsed;
    open_.push_back(layer);
  }

  void end(uint64_t elapsed) {
    costs_[open_.back()] += elapsed;
    open_.pop_back();
  }

  const LayerCosts& costs() const { return costs_; }

 private:
  std::vector<LayerKey> open_;
  LayerCosts costs_;
};

}  // namespace midge::host
