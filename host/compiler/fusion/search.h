#pragma once

#include <cstdint>

#include "midge/kernels/core/isa.h"
#include "program/program.h"

namespace midge::host {

// Fuses steps of a tuned and planned program into pipelines. Returns the fastest plan whose arena
// is at most `enough` bytes, or if it finds none, the smallest.
Program fuse_to_fit(Program program, IsaSet isas, uint64_t enough);

}  // namespace midge::host
