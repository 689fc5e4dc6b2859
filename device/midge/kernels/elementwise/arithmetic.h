// Arithmetic other than division, as Ops for Binary.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/clamp.h"
#include "midge/kernels/elementwise/binary.h"
#include "midge/kernels/math/multiplier.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/math/requantize.h"

namespace midge {

// a + kSign * b, for floats and plain integers, which wrap around.
template <class T, int kSign = 1>
struct Add {
  using Input = T;
  using Output = T;
  Clamp<T> clamp;
  MIDGE_FIELDS(clamp)

  static constexpr T unclamped(T a, T b) {
    return kSign > 0 ? wrapping_add(a, b) : wrapping_subtract(a, b);
  }
  constexpr T operator()(T a, T b) const { return clamp(unclamped(a, b)); }
};

template <class T>
struct Multiply {
  using Input = T;
  using Output = T;
  Clamp<T> clamp;
  MIDGE_FIELDS(clamp)

  static constexpr T unclamped(T a, T b) { return wrapping_multiply(a, b); }
  constexpr T operator()(T a, T b) const { return clamp(unclamped(a, b)); }
};

// Brings an input to a scale that it shares with another, with kBits bits of fraction. Prepare
// keeps the multiplier small enough that nothing overflows.
template <int kBits>
struct CommonScale {
  static constexpr int kFractionBits = kBits;
  int32_t zero;
  Multiplier multiplier;
  MIDGE_FIELDS(zero, multiplier)

  constexpr int32_t operator()(int32_t value) const {
    return rescale((value - zero) * (int32_t{1} << kBits), multiplier);
  }
};

// The multiplier of the input with the larger scale is exactly 1/2, and the other's is no greater.
template <class T, int kSign = 1>
struct QuantizedAdd {
  using Input = T;
  using Output = T;
  using Scale = CommonScale<sizeof(T) == 1 ? 20 : 15>;
  Scale a;
  Scale b;
  Requantize<T> output;
  MIDGE_FIELDS(a, b, output)

  constexpr T operator()(T x, T y) const { return output(a(x) + kSign * b(y)); }
};

// With 16 bits both zero points are 0, so that the product fits.
template <class T>
struct QuantizedMultiply {
  using Input = T;
  using Output = T;
  int32_t a_zero;
  int32_t b_zero;
  Requantize<T> output;
  MIDGE_FIELDS(a_zero, b_zero, output)

  constexpr T operator()(T a, T b) const { return output((a - a_zero) * (b - b_zero)); }
};

template <class T>
struct SquaredDifference {
  constexpr T operator()(T a, T b) const {
    const T difference = wrapping_subtract(a, b);
    return wrapping_multiply(difference, difference);
  }
};

// Scaled as for QuantizedAdd, the difference is within 2^15. With 16 bits both zero points are 0.
template <class T>
struct QuantizedSquaredDifference {
  using Scale = CommonScale<sizeof(T) == 1 ? 7 : 0>;
  Scale a;
  Scale b;
  Requantize<T> output;
  MIDGE_FIELDS(a, b, output)

  constexpr T operator()(T x, T y) const {
    const int32_t difference = a(x) - b(y);
    return output(difference * difference);
  }
};

template <class T>
struct Maximum {
  constexpr T operator()(T a, T b) const { return a > b ? a : b; }
};

template <class T>
struct Minimum {
  constexpr T operator()(T a, T b) const { return a < b ? a : b; }
};

template <class T>
struct Power {
  // An integer exponent is not negative.
  T operator()(T base, T exponent) const {
    if constexpr (kIsFloat<T>) {
      return real::pow(base, exponent);
    } else {
      T result = 1;
      for (; exponent > 0; exponent /= 2, base = wrapping_multiply(base, base)) {
        if (exponent % 2 != 0) result = wrapping_multiply(result, base);
      }
      return result;
    }
  }
};

struct Atan2 {
  float operator()(float y, float x) const { return real::atan2(y, x); }
};

// Adds a stored value to a wider sum.
template <class T>
struct Accumulate {
  constexpr int32_t operator()(int32_t sum, T value) const { return sum + value; }
};

MIDGE_HEADER_OF(Add, Multiply, QuantizedAdd, QuantizedMultiply, SquaredDifference,
                QuantizedSquaredDifference, Maximum, Minimum, Power, Atan2, Accumulate)

}  // namespace midge
