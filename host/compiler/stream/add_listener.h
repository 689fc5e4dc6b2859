// An input that a front end in the generated code makes from sound. The model's own steps stay as
// they are, and the front end works in their buffers while the model is idle.
#pragma once

#include <functional>
#include <optional>

#include "load/interop.h"
#include "midge/types/options.h"
#include "program/frontend_program.h"

namespace midge::host {

struct ListenerOptions {
  size_t input = 0;
  // Only the folder inputs/ knows the front ends. Throws Error if this one cannot fill the input.
  std::function<FrontendProgram(const End&)> frontend_for;
  std::optional<bool> resets_state;  // Before each decision. By default the model's layers tell.
  bool must_know_state = false;      // If they do not: whether that is an error.
};

// Sets the program's listener. It follows the other passes, and comes before the plan.
void add_listener(Program& program, Bytes model, const Options& load, IsaSet isas,
                  const ListenerOptions& options);

}  // namespace midge::host
