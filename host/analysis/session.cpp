#include "analysis/session.h"

#include <algorithm>

#include "analysis/error.h"
#include "midge/operators.h"

namespace midge::host {

Session::Session(Bytes model, const Options& options) : model_(model.begin(), model.end()) {
  Status status = Status::kNotLoaded;
  arena_.grow_until(model_.size(), [&](Span<uint8_t> arena) {
    status = interpreter_.load({model_.data(), model_.size()}, all_operators(), arena, options);
    return status == Status::kArenaTooSmall ? std::max<size_t>(interpreter_.arena_bytes(), 1) : 0;
  });
  check(status);
}

void Session::check(Status status) const {
  if (status == Status::kOk) return;
  throw Error(collect_text([this](auto write, void* text) { interpreter_.explain(write, text); }));
}

}  // namespace midge::host
