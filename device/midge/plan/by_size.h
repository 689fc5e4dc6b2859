// A placement for buffers that several threads write.
#pragma once

#include <stdint.h>

#include "midge/plan/planner.h"

namespace midge {

// Lets only buffers of about one size take turns in the same memory, and none overlap its heir. A
// thread's share of such buffers is then always the same bytes, which it finds in its own cache; in
// a compact plan it would first have to take them from another core's.
//
// Returns the block's size. If that would pass `most_bytes`, it moves nothing and returns 0.
int64_t plan_buffers_by_size(Span<Buffer> buffers, int64_t most_bytes);

}  // namespace midge
