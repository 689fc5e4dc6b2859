#pragma once

#include <cstdint>
#include <vector>

#include "analysis/program.h"

namespace midge::host {

// Places a program's buffers, and sets its arena_bytes to their block plus its state.
void plan_memory(Program& program);

// Where each piece of state starts within the block of all state, and then that block's size.
std::vector<uint32_t> state_offsets(const Program& program);

}  // namespace midge::host
