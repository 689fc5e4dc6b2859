// What takes a model's RAM and flash, and so what would shrink them, in sentences for `midge
// check`.
#pragma once

#include <cstdint>
#include <string>

#include "load/interop.h"
#include "program/program.h"
#include "reports/check/flash_estimate.h"

namespace midge::host {

// What fills most of the interpreter's arena: a layer's tensors, the state or its own records.
std::string explain_interpreter_arena(const Program& program);

// What keeps the smallest plan above `limit`, and what to change in the model.
std::string advise_on_arena(const Program& smallest, uint64_t limit);

// How the interpreter's flash divides into weights, the rest of the file and code.
std::string explain_interpreter_flash(Bytes model, const Program& program,
                                      const FlashEstimate& flash);

// What takes most of this flash, and what to change in the model.
std::string advise_on_flash(Bytes model, const Program& program, const FlashEstimate& flash,
                            bool is_compiled);

}  // namespace midge::host
