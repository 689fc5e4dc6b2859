// Subgraphs are inlined into one list of steps, so IF and WHILE become jumps within it.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"

namespace midge {

// What a jump lands on.
struct Label {
  struct Params {};
  static void run(const Params& /*p*/) {}
};

// Jumps if the condition is `when`. An absent condition is false.
struct Jump {
  struct Params {
    uint32_t target;  // The offset of a Label step in the arena.
    bool when;
    MIDGE_FIELDS(target, when)
  };
  static Outcome run(const Params& p, const uint8_t* condition) {
    return (condition != nullptr && *condition != 0) == p.when ? Outcome::kJump : Outcome::kDone;
  }
};

// Sets a counter or a flag.
template <class T>
struct Store {
  struct Params {
    T value;
    MIDGE_FIELDS(value)
  };
  static void run(const Params& p, T* variable) { *variable = p.value; }
};

struct CountDown {
  struct Params {};
  static Outcome run(const Params& /*p*/, uint32_t* turns_left) {
    if (*turns_left == 0) return Outcome::kLoopLimit;
    --*turns_left;
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(Label, Jump, Store, CountDown)

}  // namespace midge
