// Estimates of what `midge bench` measures as flash_bytes, made without a cross compiler. The data
// are counted, and the code is a typical size for each part that gets linked.
#pragma once

#include <cstdint>

#include "analysis/program.h"
#include "reports/firmware_api.h"
#include "session/interop.h"

namespace midge::host {

uint64_t estimate_interpreter_flash(Bytes model, Api api);
uint64_t estimate_compiled_flash(const Program& program);

}  // namespace midge::host
