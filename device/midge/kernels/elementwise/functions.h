// Mathematical functions of one value, as Ops for Unary.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/elementwise/unary.h"
#include "midge/kernels/math/fixed_point.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/math/requantize.h"

namespace midge {

// The lowest integer is its own negation, and its own absolute value.
template <class T>
struct Negate {
  constexpr T operator()(T x) const {
    if constexpr (kIsFloat<T>) {
      return -x;
    } else {
      return wrapping_subtract<T>(0, x);
    }
  }
};

template <class T>
struct Absolute {
  T operator()(T x) const {
    if constexpr (kIsFloat<T>) {
      return fabsf(x);
    } else {
      return x < 0 ? Negate<T>()(x) : x;
    }
  }
};

template <class T>
struct Sign {
  constexpr T operator()(T x) const { return static_cast<T>((x > 0 ? 1 : 0) - (x < 0 ? 1 : 0)); }
};

struct Ceiling {
  float operator()(float x) const { return ceilf(x); }
};

struct Floor {
  float operator()(float x) const { return floorf(x); }
};

struct RoundToEven {
  float operator()(float x) const { return rintf(x); }
};

struct Sine {
  float operator()(float x) const { return real::sin(x); }
};

struct Cosine {
  float operator()(float x) const { return real::cos(x); }
};

struct Exponential {
  float operator()(float x) const { return real::exp(x); }
};

struct Logarithm {
  float operator()(float x) const { return real::log(x); }
};

struct ErrorFunction {
  float operator()(float x) const { return real::erf(x); }
};

struct Square {
  constexpr float operator()(float x) const { return x * x; }
};

struct SquareRoot {
  float operator()(float x) const { return sqrtf(x); }
};

struct ReciprocalSquareRoot {
  float operator()(float x) const { return 1 / sqrtf(x); }
};

// Negate or Absolute, between two quantisations.
template <class T, class Function>
struct QuantizedFunction {
  int32_t zero;
  Requantize<T> output;
  MIDGE_FIELDS(zero, output)

  T operator()(T x) const { return output(Function()(x - zero)); }
};

// Rounds towards zero, a quirk of LiteRT's that is kept for compatibility.
template <class T>
struct QuantizedSquareRoot {
  float input_scale;
  int32_t input_zero;
  float output_scale;
  int32_t output_zero;
  MIDGE_FIELDS(input_scale, input_zero, output_scale, output_zero)

  T operator()(T x) const {
    const float root = sqrtf(integer_factor(input_scale) * static_cast<float>(x - input_zero));
    return saturate<T>(int64_t{truncate_saturating<int32_t>(root / output_scale)} + output_zero);
  }
};

template <class T>
struct QuantizedReciprocalSquareRoot {
  static constexpr int kFractionBits = 20;
  int32_t zero;
  Requantize<T> output;
  MIDGE_FIELDS(zero, output)

  T operator()(T x) const {
    if (x <= zero) return highest<T>();
    return output(rescale(int32_t{1}, shifted(reciprocal_sqrt(x - zero), kFractionBits)));
  }
};

// Rounds a float to one of a number of evenly spaced levels.
struct FakeQuantize {
  float low;
  float high;
  float spacing;
  MIDGE_FIELDS(low, high, spacing)

  float operator()(float x) const {
    return roundf((clamp(x, low, high) - low) * (1 / spacing)) * spacing + low;
  }
};

MIDGE_HEADER_OF(Negate, Absolute, Sign, Ceiling, Floor, RoundToEven, Sine, Cosine, Exponential,
                Logarithm, Square, SquareRoot, ReciprocalSquareRoot)
MIDGE_HEADER_OF(ErrorFunction, QuantizedFunction, QuantizedSquareRoot,
                QuantizedReciprocalSquareRoot, FakeQuantize)

}  // namespace midge
