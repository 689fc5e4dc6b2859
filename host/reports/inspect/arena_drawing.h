#pragma once

#include <string>

#include "reports/arena_map.h"

namespace midge::host {

// An SVG element with time from left to right and addresses upwards. page.cpp styles its classes.
std::string draw_arena(const ArenaMap& map);

}  // namespace midge::host
