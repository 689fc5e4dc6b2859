#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/types/span.h"

// What the host generates for one model.
namespace job {

extern const midge::Span<const size_t> kInputBytes;
extern const midge::Span<const size_t> kOutputBytes;

// The input that is fed as rows or as sound, or -1. Its bytes are not the engine's: they are at
// `frame`.
extern const int kStreamedInput;
extern const uint8_t* frame;

// For measure_main.cpp: the inputs of one invocation, back to back, and an arena of the exact size.
extern const uint8_t* const kInputs;
extern const midge::Span<uint8_t> kArena;
constexpr size_t kPaintedStackBytes = 64 << 10;

// What run_main.cpp finds in front of each invocation's inputs.
enum Request : uint8_t {
  kResetFirst = 1,
  kByLayer = 2,
};

}  // namespace job
