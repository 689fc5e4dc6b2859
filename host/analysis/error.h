// The tools throw the session library's Error.
#pragma once

#include "midge/error.h"  // IWYU pragma: export
