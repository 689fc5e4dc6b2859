#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "midge/kernels/core/window.h"
#include "program/program.h"

namespace midge::host {

struct Rows {
  int32_t begin;
  int32_t end;

  int32_t count() const { return end - begin; }
};

// The rows of its input that some rows of a layer's output read.
inline Rows input_rows(const WindowAxis& y, Rows rows) {
  return {clamp(y.origin(rows.begin), 0, y.input),
          clamp(y.origin(rows.end - 1) + y.extent(), 0, y.input)};
}

// A step that can work on a band of rows at a time.
struct Stage {
  ProgramStep step;
  std::vector<size_t> streamed;  // The inputs that are read row by row.
  WindowAxis y;                  // Which of their rows each of its own rows reads.
  int32_t least_band = 1;        // Fewer rows than this would leave the kernel's tile half empty.

  // Sets the Params of `step` for some of its rows.
  std::function<void(ProgramStep& step, Rows rows)> narrow = nullptr;

  // Set for a step that reduces all rows to one result. `step` then writes partial results, and
  // this makes the output from them.
  std::optional<ProgramStep> finish = std::nullopt;
  int64_t extra_cycles = 0;  // Roughly, what it loses beside the step that it stands for.
};

// For each step, its Stage if it has one. Buffers for partial results are added to the program.
std::vector<std::optional<Stage>> find_stages(Program& program);

}  // namespace midge::host
