#pragma once

#include "analysis/program.h"

namespace midge::host {

// Reorders independent steps so that less is alive at the peak. Returns whether any moved.
bool order_for_low_peak(Program& program);

}  // namespace midge::host
