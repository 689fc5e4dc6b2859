// What every file of operators includes.
#pragma once

#include "midge/base/numeric.h"
#include "midge/loader/node.h"
#include "midge/operators.h"
