// Division and its remainder, as Ops for Binary. An integer divisor is never zero: see reject.h.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/clamp.h"
#include "midge/kernels/elementwise/binary.h"
#include "midge/kernels/math/fixed_point.h"
#include "midge/kernels/math/requantize.h"

namespace midge {
namespace detail {

// The lowest integer over -1 wraps around, where the hardware might trap.
template <class T>
constexpr T quotient(T a, T b) {
  return !kIsFloat<T> && b == -1 ? wrapping_subtract<T>(0, a) : static_cast<T>(a / b);
}

template <class T>
T leftover(T a, T b) {
  if constexpr (kIsFloat<T>) {
    return fmodf(a, b);
  } else {
    return b == -1 ? 0 : static_cast<T>(a % b);
  }
}

// Whether the quotient that left this was rounded up.
template <class T>
constexpr bool has_wrong_sign(T leftover, T divisor) {
  return leftover != 0 && (leftover < 0) != (divisor < 0);
}

}  // namespace detail

template <class T>
struct Divide {
  Clamp<T> clamp;
  MIDGE_FIELDS(clamp)

  constexpr T operator()(T a, T b) const { return clamp(detail::quotient(a, b)); }
};

template <class T>
struct QuantizedDivide {
  int32_t a_zero;
  int32_t b_zero;
  Requantize<T> output;
  MIDGE_FIELDS(a_zero, b_zero, output)

  T operator()(T a, T b) const {
    const int32_t sign = b < b_zero ? -1 : 1;
    const int32_t dividend = sign * (a - a_zero);
    const Reciprocal inverse = reciprocal(sign * (b - b_zero));
    const int32_t spare = headroom(dividend);
    const auto widened = static_cast<int32_t>(static_cast<uint32_t>(dividend) << spare);
    // TFLM shifts by 32 bits or more for a small quotient, and gets a large one.
    const Multiplier factor = shifted(output.multiplier, -inverse.exponent - spare);
    return output.store(rescale_saturating(multiply_q31(widened, inverse.mantissa), factor));
  }
};

template <class T>
struct FloorDivide {
  T operator()(T a, T b) const {
    if constexpr (kIsFloat<T>) {
      // As a float, a quotient just below a whole number would round up to it.
      return static_cast<T>(floor(static_cast<double>(a) / static_cast<double>(b)));
    } else {
      const bool rounded_up = detail::has_wrong_sign(detail::leftover(a, b), b);
      return static_cast<T>(detail::quotient(a, b) - (rounded_up ? 1 : 0));
    }
  }
};

// Has the divisor's sign.
template <class T>
struct FloorModulo {
  T operator()(T a, T b) const {
    const T leftover = detail::leftover(a, b);
    return detail::has_wrong_sign(leftover, b) ? static_cast<T>(leftover + b) : leftover;
  }
};

MIDGE_HEADER_OF(Divide, QuantizedDivide, FloorDivide, FloorModulo)

}  // namespace midge
