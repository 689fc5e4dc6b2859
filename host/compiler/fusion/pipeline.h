#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/fusion/stage.h"
#include "compiler/queries/uses.h"

namespace midge::host {

// Successive steps as turns on bands of rows. A tensor that only they use becomes a line buffer,
// which holds the rows that are still needed. Nothing is computed twice.
struct Pipeline {
  struct Inner {
    uint32_t bytes = 0;
    uint32_t offset = 0;
  };

  std::vector<ProgramStep> steps;
  std::map<int, Inner> inner;  // The line buffers, partial results and scratch, by buffer.
  uint32_t workspace_bytes = 0;
  int64_t extra_cycles = 0;  // Roughly, beside the same steps on whole tensors.
};

// Fuses the steps in [begin, end), each of which has a stage, in bands of at least `band` rows.
// Nothing, if one of them needs all of what another makes.
std::optional<Pipeline> make_pipeline(const std::vector<std::optional<Stage>>& stages,
                                      const Uses& uses, size_t begin, size_t end, int32_t band,
                                      IsaSet isas);

}  // namespace midge::host
