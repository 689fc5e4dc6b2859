// The tools load models into the session library's arena.
#pragma once

#include "session/arena.h"  // IWYU pragma: export
