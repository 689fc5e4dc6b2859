#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inputs/tensor_info.h"
#include "midge/placement_report.h"
#include "runner/feed.h"

namespace midge::host {

// What `midge run` has to show.
struct RunReport {
  const Feed& feed;
  const std::vector<OutputValues>& outputs;
  const std::vector<std::string>& labels;  // For each output with that many classes.
  const std::optional<PlacementReport>& placement;
  const std::string& state;  // "carry", "reset", or empty if it makes no difference.

  void print_text() const;
  void print_json() const;
};

// The length of the tensor's one long axis, or 0 if it has several, is bounded or is complex.
size_t class_count(const TensorInfo& tensor);

}  // namespace midge::host
