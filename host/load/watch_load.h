#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "load/arena.h"
#include "load/stand_ins.h"
#include "midge/loader/load.h"

namespace midge::host {

// Loads a model on the CPU for a LoadListener to watch, and returns that listener. It is
// constructed from the LoadedModel, which it may only use during the load. An operator that
// `operators` lacks gets a stand-in, and any other fault throws Error.
template <class Listener>
Listener watch_load(Span<const uint8_t> model, Span<const Operator> operators, Options options) {
  const std::vector<Operator> all = with_stand_ins(model, operators);
  options.placement = nullptr;
  LoadedModel loaded;
  std::optional<Listener> listener;
  Arena memory;
  memory.load(model, loaded, [&](Span<uint8_t> arena) {
    LoadRequest request = make_request(model, {all.data(), all.size()}, arena, options, IsaSet());
    request.listener = &listener.emplace(loaded);
    return load_model(request, loaded);
  });
  return std::move(listener).value();
}

}  // namespace midge::host
