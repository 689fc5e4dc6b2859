#pragma once

#include "analysis/arena.h"
#include "midge/session.h"  // IWYU pragma: export
