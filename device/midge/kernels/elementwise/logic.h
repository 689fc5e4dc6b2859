// Comparisons, booleans and bits.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/elementwise/arithmetic.h"
#include "midge/kernels/elementwise/binary.h"
#include "midge/kernels/elementwise/broadcast.h"

namespace midge {

// A comparison, as its answer to each way that two values can stand. So the six share one kernel.
struct Relation {
  uint8_t less;
  uint8_t equal;
  uint8_t greater;
  uint8_t unordered;  // One is NaN.
  MIDGE_FIELDS(less, equal, greater, unordered)

  template <class T>
  constexpr uint8_t holds(T a, T b) const {
    const uint8_t otherwise = a == b ? equal : unordered;
    const uint8_t unless_less = a > b ? greater : otherwise;
    return a < b ? less : unless_less;
  }
};

template <class T>
struct Compare {
  Relation relation;
  MIDGE_FIELDS(relation)

  constexpr uint8_t operator()(T a, T b) const { return relation.holds(a, b); }
};

template <class T>
struct QuantizedCompare {
  CommonScale<8> a;
  CommonScale<8> b;
  Relation relation;
  MIDGE_FIELDS(a, b, relation)

  constexpr uint8_t operator()(T x, T y) const { return relation.holds(a(x), b(y)); }
};

// A function of two booleans, as its answer when none, one or both are true.
struct Logical {
  uint8_t none;
  uint8_t one;
  uint8_t both;
  MIDGE_FIELDS(none, one, both)

  constexpr uint8_t operator()(uint8_t a, uint8_t b) const {
    const uint8_t some = a != 0 && b != 0 ? both : one;
    return (a | b) == 0 ? none : some;
  }
};

struct LogicalNot {
  constexpr uint8_t operator()(uint8_t x) const { return x == 0 ? 1 : 0; }
};

template <class T>
struct BitwiseXor {
  constexpr T operator()(T a, T b) const { return static_cast<T>(a ^ b); }
};

// The number of bits is held to what the type has.
template <class T>
struct RightShift {
  constexpr T operator()(T value, T bits) const {
    return static_cast<T>(value >> clamp<T>(bits, 0, 8 * sizeof(T) - 1));
  }
};

template <class T>
struct Select {
  using Params = Broadcast;

  static int32_t output_lead(const Params& p, int operand) {
    return operand > 0 || sizeof(T) == 1 ? p.output_lead(operand) : kNoOverlap;
  }

  static void run(const Params& p, const uint8_t* condition, const T* a, const T* b, T* output) {
    const int32_t count = p.row_length();
    const int32_t steps[] = {p.step(0), p.step(1), p.step(2)};
    BroadcastRows rows(p);
    do {
      const uint8_t* takes_a = condition + rows.start(0);
      const T* x = a + rows.start(1);
      const T* y = b + rows.start(2);
      for (int32_t i = 0; i < count; ++i) {
        const T if_true = x[i * steps[1]];
        const T if_false = y[i * steps[2]];
        output[i] = takes_a[i * steps[0]] != 0 ? if_true : if_false;
      }
      output += count;
    } while (rows.next());
  }
};

MIDGE_HEADER_OF(Compare, QuantizedCompare, Logical, LogicalNot, BitwiseXor, RightShift, Select)

}  // namespace midge
