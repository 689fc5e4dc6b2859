// Estimates of what `midge bench` measures as flash_bytes, made without a cross compiler. The data
// are counted, and the code is added up as a linker would, from the sizes in code_sizes.h.
#pragma once

#include <cstdint>

#include "load/interop.h"
#include "program/needed_operators.h"
#include "program/program.h"
#include "reports/firmware_api.h"
#include "targets/target.h"

namespace midge::host {

struct FlashEstimate {
  uint64_t data_bytes = 0;  // The model's file, or the constants of generated code. It is exact.
  uint64_t code_bytes = 0;
  uint64_t error_bytes = 0;  // How far off the code may be, either way.

  uint64_t bytes() const { return data_bytes + code_bytes; }
  uint64_t least() const { return error_bytes < code_bytes ? bytes() - error_bytes : data_bytes; }
  uint64_t most() const { return bytes() + error_bytes; }
};

FlashEstimate estimate_interpreter_flash(Bytes model, const std::vector<NeededOperator>& operators,
                                         const Target& target, Api api);
FlashEstimate estimate_compiled_flash(const Program& program, const Target& target);

}  // namespace midge::host
