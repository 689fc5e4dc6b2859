// Whether each sample starts from the last one's state.
#pragma once

#include <cstdint>
#include <optional>

#include "runner/feed.h"
#include "runner/job.h"

namespace midge::host {

enum class State : uint8_t { kCarry, kReset };

// Marks the requests that start afresh, as `asked` or else as the model's layers imply, and says so
// in the feed. Returns kCarry if any request continues from another, and nothing if there is no
// state or no second request. Throws Error if only the user can know.
std::optional<State> choose_state(const Job& job, std::optional<State> asked, Feed& feed);

}  // namespace midge::host
