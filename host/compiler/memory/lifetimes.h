// The planner's problem for a program: each buffer's lifetime, and which may overlap which.
#pragma once

#include <vector>

#include "analysis/program.h"
#include "midge/plan/planner.h"

namespace midge::host {

// A moment is one call, or all the calls of one pipeline. The inputs are written at moment 0, and
// the outputs are read at the one after the last call's. Indexed as Program::buffers.
std::vector<Buffer> find_lifetimes(const Program& program);

// How far buffer `output` must start before buffer `input` for these calls to run with the two
// overlapping, if nothing needs `input` afterwards. kNoOverlap if they write to `input`.
int64_t lead_between(const Call* begin, const Call* end, int input, int output);

// The bytes that two buffers can have in common, given that lead.
int64_t shared_bytes(uint32_t input_bytes, uint32_t output_bytes, int64_t lead);

// For each moment, the least memory that holds what is alive then.
std::vector<int64_t> needs_by_moment(const std::vector<Buffer>& buffers);

inline int64_t planned_size(uint32_t bytes) { return round_up<int64_t>(bytes, kBufferAlignment); }

}  // namespace midge::host
