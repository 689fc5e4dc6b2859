// The native API: include this, and link midge::runtime.
#pragma once

#include "midge/interpreter.h"
#include "midge/operators.h"
#include "midge/placement.h"
