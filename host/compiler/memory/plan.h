#pragma once

#include <cstdint>
#include <vector>

#include "program/program.h"

namespace midge::host {

// Places a program's buffers, and sets its arena_bytes to their block plus its state.
void plan_memory(Program& program);

// Where each piece of state starts within the block of all state, and then that block's size.
std::vector<uint32_t> state_offsets(const Program& program);

// The buffers of such a program take whole cache lines, from the first that starts in the arena.
bool uses_npu(const Program& program);

}  // namespace midge::host
