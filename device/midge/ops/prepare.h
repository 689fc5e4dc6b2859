// What every file of operators includes.
#pragma once

#include "midge/base/numeric.h"
#include "midge/loader/node.h"
#include "midge/operators.h"

// Compiles prepare_name<T> for the schemes that operators.def lists.
#define MIDGE_INSTANTIATE_ONE(unused, name, suffix) \
  template Status prepare_##name<scheme::suffix>(Node&);
#define MIDGE_INSTANTIATE(name, ...) MIDGE_FOR_EACH(MIDGE_INSTANTIATE_ONE, 0, name, __VA_ARGS__)
