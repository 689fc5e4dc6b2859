// The planner's problem for a program: each buffer's lifetime, and which may overlap which.
#pragma once

#include <set>
#include <vector>

#include "midge/plan/planner.h"
#include "program/program.h"

namespace midge::host {

// A moment is one step, or all the steps of one pipeline. The inputs are written at moment 0, and
// the outputs are read at the one after the last step's. Indexed as Program::buffers.
std::vector<Buffer> find_lifetimes(const Program& program);

struct Heir {
  int buffer = kNoBuffer;
  uint32_t lead = 0;  // How far it must start before the input.
  int64_t shared_bytes = 0;
};

// Which of `outputs` can overlap most of buffer `input` while these steps run, if nothing needs
// `input` afterwards.
Heir best_heir(const ProgramStep* begin, const ProgramStep* end, int input,
               const std::set<int>& outputs, const std::vector<Buffer>& buffers);

// For each moment, the least memory that holds what is alive then. Pipelines leave some at the end
// unused.
std::vector<int64_t> needs_by_moment(const Program& program, const std::vector<Buffer>& lifetimes);

inline int64_t planned_size(uint32_t bytes) { return round_up<int64_t>(bytes, kBufferAlignment); }

}  // namespace midge::host
