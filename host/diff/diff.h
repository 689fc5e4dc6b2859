// Compares two runs layer by layer: of one model on two engines, or of two versions of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diff/difference.h"
#include "runner/engine.h"
#include "runner/job.h"

namespace midge::host {

struct TensorDiff {
  std::string in_a;  // The number of the layer or the output in each model.
  std::string in_b;
  std::string operation;  // Empty for an output.
  Dims shape;
  Difference difference;
};

struct DiffReport {
  std::vector<TensorDiff> layers;   // Each result of a layer that both have, in A's order.
  std::vector<TensorDiff> outputs;  // From runs of the models as they are.
  size_t unpaired_results = 0;      // Of A's layers.
  size_t invocations = 0;

  // Null if the layers all agree.
  const TensorDiff* first_difference() const;
  // The layer whose relative error is the most above that of the one before. Null likewise.
  const TensorDiff* largest_rise() const;
  bool outputs_agree() const;
};

// `inputs` are for A, and B gets the same real values. Without them, both get noise. Throws Error
// if either job cannot run, or their inputs differ in number or shape.
DiffReport diff_runs(const Job& a, Job b, std::optional<Batch> inputs);

}  // namespace midge::host
