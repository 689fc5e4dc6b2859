#pragma once

#include "midge/midge.h"

// What the host generates for the interpreter to load.
namespace job {

extern const midge::Span<const uint8_t> kModel;
extern const midge::Span<const midge::Operator> kOperators;
extern const midge::Options kOptions;

}  // namespace job
