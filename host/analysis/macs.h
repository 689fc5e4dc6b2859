#pragma once

#include <cstdint>

#include "analysis/program.h"
#include "midge/model/flatbuffer.h"

namespace midge::host {

// The multiply-accumulates of one pass through a layer, padding included. Layers that multiply by
// no matrix count as 0.
int64_t count_macs(const ProgramLayer& layer, Table options);

}  // namespace midge::host
