// Limits, clamping and rounding to multiples.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/meta.h"

namespace midge {

template <class T>
constexpr bool kIsSigned = static_cast<T>(-1) < static_cast<T>(0);

// Adding this and truncating rounds as roundf() does. 0.5 would round the float below it up too.
constexpr float kBelowHalf = 0.49999997F;

// The ends of a type's range; for floats, the infinities.
template <class T>
constexpr T highest() {
  if constexpr (kIsFloat<T>) {
    return static_cast<T>(INFINITY);
  } else {
    return static_cast<T>(UINT64_MAX >> (64 - 8 * sizeof(T) + (kIsSigned<T> ? 1 : 0)));
  }
}
template <class T>
constexpr T lowest() {
  if constexpr (kIsFloat<T>) {
    return -highest<T>();
  } else {
    return kIsSigned<T> ? static_cast<T>(~highest<T>()) : static_cast<T>(0);
  }
}

// Not `min` and `max`, which Arduino and Windows define as macros. Given a NaN, they return `a`.
template <class T>
constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T greater(T a, T b) {
  return a < b ? b : a;
}
template <class T>
constexpr T clamp(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

// The nearest value of the integer type To.
template <class To, class From>
constexpr To saturate(From value) {
  static_assert(sizeof(From) > sizeof(To) && kIsSigned<From> && !kIsFloat<From>, "must narrow");
  return static_cast<To>(clamp<From>(value, lowest<To>(), highest<To>()));
}

// Drops the fraction, as a cast does, but is defined everywhere: it saturates, and NaN gives 0.
template <class To, class Float>
constexpr To truncate_saturating(Float value) {
  if (value >= static_cast<Float>(highest<To>())) return highest<To>();
  if (value > static_cast<Float>(lowest<To>())) return static_cast<To>(value);
  return value <= static_cast<Float>(lowest<To>()) ? lowest<To>() : static_cast<To>(0);
}

#if defined(__clang__) && defined(__ARM_FEATURE_MVE)
// For Helium, Clang turns an integer times a constant power of two into one fixed-point VCVT. Where
// the exponent also occurs as a number nearby, it encodes a register in the exponent's place, and
// the products are wrong (seen in versions 14 and 22). So it is not told the factor's value.
inline float hide_from_compiler(float value) {
  __asm__("" : "+r"(value));
  return value;
}
constexpr float integer_factor(float factor) {
  return __builtin_is_constant_evaluated() ? factor : hide_from_compiler(factor);
}
#else
// Marks the factor of an integer that has just become a float, if the factor may be a constant.
MIDGE_ALWAYS_INLINE constexpr float integer_factor(float factor) { return factor; }
#endif

// Arithmetic that wraps as the hardware does, where signed overflow would be undefined.
template <class T>
using Wrapping =
    Conditional<kIsFloat<T>, T, Conditional<(sizeof(T) > sizeof(uint32_t)), uint64_t, uint32_t>>;
template <class T>
constexpr T wrapping_add(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) + static_cast<Wrapping<T>>(b));
}
template <class T>
constexpr T wrapping_subtract(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) - static_cast<Wrapping<T>>(b));
}
template <class T>
constexpr T wrapping_multiply(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
}

// For a value that is not negative.
template <class T>
constexpr T divide_up(T value, typename Tag<T>::Is divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}
template <class T>
constexpr T round_up(T value, typename Tag<T>::Is multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace midge
