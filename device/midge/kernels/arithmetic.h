// Sums, differences and products, as Ops for Binary.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/binary.h"
#include "midge/kernels/clamp.h"
#include "midge/kernels/multiplier.h"
#include "midge/kernels/requantize.h"

namespace midge {

// a + kSign * b, for floats and plain integers, which wrap around.
template <class T, int kSign = 1>
struct Add {
  using Input = T;
  using Output = T;
  Clamp<T> clamp;
  MIDGE_FIELDS(clamp)

  constexpr T operator()(T a, T b) const {
    return clamp(kSign > 0 ? wrapping_add(a, b) : wrapping_subtract(a, b));
  }
};

template <class T>
struct Multiply {
  using Input = T;
  using Output = T;
  Clamp<T> clamp;
  MIDGE_FIELDS(clamp)

  constexpr T operator()(T a, T b) const { return clamp(wrapping_multiply(a, b)); }
};

// Brings an input to a scale that it shares with another, with kBits bits of fraction. The
// multiplier's shift is at most 0 and the shifted value fits 32 bits, so nothing overflows.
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

}  // namespace midge
