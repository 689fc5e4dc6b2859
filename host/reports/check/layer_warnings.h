#pragma once

#include "program/program.h"
#include "reports/check/finding.h"

namespace midge::host {

// What will run, but slower than its author expects: float layers in a quantised model, and layers
// with a fair share of the work but no tuned kernel. The program is the interpreter's.
Findings warn_of_slow_layers(const Program& program);

}  // namespace midge::host
