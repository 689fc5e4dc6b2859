// Conversion between plain types, as an Op for Unary.
#pragma once

#include <stdint.h>

#include "midge/base/half.h"
#include "midge/base/numeric.h"
#include "midge/kernels/elementwise/unary.h"

namespace midge {

// A format says how numbers are Stored, and how to load() and store() one.

// An integer too large for T wraps around. A float loses its fraction and saturates, and NaN is 0.
template <class T>
struct PlainFormat {
  using Stored = T;
  static constexpr T load(T stored) { return stored; }
  template <class Number>
  static constexpr T store(Number value) {
    if constexpr (kIsFloat<Number> && !kIsFloat<T>) {
      return truncate_saturating<T>(value);
    } else {
      return static_cast<T>(value);
    }
  }
};

struct BoolFormat {
  using Stored = uint8_t;
  static constexpr uint8_t load(uint8_t stored) { return store(stored); }
  template <class Number>
  static constexpr uint8_t store(Number value) {
    return value != 0 ? 1 : 0;
  }
};

struct HalfFormat {
  using Stored = uint16_t;
  static float load(uint16_t stored) { return half_to_float(stored); }
  template <class Number>
  static uint16_t store(Number value) {
    return float_to_half(static_cast<float>(value));
  }
};

template <class From, class To>
struct Cast {
  typename To::Stored operator()(typename From::Stored x) const { return To::store(From::load(x)); }
};

// Between floats and complex numbers, which are pairs of floats with the real part first.
struct CastComplex {
  struct Params {
    int32_t count;
    bool to_complex;
    MIDGE_FIELDS(count, to_complex)
  };

  static void run(const Params& p, const float* input, float* output) {
    for (int32_t i = 0; i < p.count; ++i) {
      if (p.to_complex) {
        output[2 * i] = input[i];
        output[2 * i + 1] = 0;
      } else {
        output[i] = input[2 * i];
      }
    }
  }
};

MIDGE_HEADER_OF(PlainFormat, BoolFormat, HalfFormat, Cast, CastComplex)

}  // namespace midge
