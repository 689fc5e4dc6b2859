// A model as a C++ header for the interpreter.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "load/interop.h"
#include "reports/firmware_api.h"
#include "targets/target.h"

namespace midge::host {

struct EmbeddedModel {
  std::set<std::string> operators;  // As registrations() names them.
  uint32_t arena_bytes = 0;
  std::string header;
};

// Each name in the header starts with `name`. With no target, the arena is enough for all of them.
// Throws Error if the model cannot be loaded, or the API cannot list its operators.
EmbeddedModel embed_model(Bytes model, const std::string& name, Api api, const Target* target);

}  // namespace midge::host
