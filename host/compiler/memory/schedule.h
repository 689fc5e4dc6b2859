#pragma once

#include <optional>

#include "program/program.h"

namespace midge::host {

// The program with independent steps reordered so that less is alive at the peak, if any move.
std::optional<Program> ordered_for_low_peak(const Program& program);

}  // namespace midge::host
