// Activation functions, as Ops for Unary and Binary.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/clamp.h"
#include "midge/kernels/elementwise/binary.h"
#include "midge/kernels/elementwise/unary.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/math/requantize.h"
#include "midge/kernels/math/sigmoid.h"

namespace midge {

struct Relu {
  Clamp<float> clamp;
  MIDGE_FIELDS(clamp)

  constexpr float operator()(float x) const { return clamp(x); }
};

struct Elu {
  float operator()(float x) const { return x < 0 ? real::expm1(x) : x; }
};

struct Gelu {
  static constexpr float argument(float x) { return x * -0.70710678F; }
  float operator()(float x) const { return 0.5F * x * real::erfc(argument(x)); }
};

struct ApproximateGelu {
  static constexpr float argument(float x) { return 0.79788456F * (x + 0.044715F * x * x * x); }
  float operator()(float x) const { return 0.5F * x * (1 + real::tanh(argument(x))); }
};

struct HardSwish {
  constexpr float operator()(float x) const { return x * clamp(x + 3, 0.0F, 6.0F) / 6; }
};

struct Logistic {
  float operator()(float x) const { return 1 / (1 + real::exp(-x)); }
};

struct Tanh {
  float operator()(float x) const { return real::tanh(x); }
};

// Takes an int16 to units of 1 / kSigmoidUnit.
struct SigmoidInput {
  int32_t limit;  // Both curves are flat from here on, and the product fits.
  int32_t factor;
  int32_t bits;
  MIDGE_FIELDS(limit, factor, bits)

  constexpr int32_t operator()(int32_t x) const {
    const auto half = static_cast<int32_t>((uint32_t{1} << bits) / 2);
    return (clamp(x, -limit, limit) * factor + half) >> bits;
  }
};

struct Logistic16 {
  SigmoidInput input;
  MIDGE_FIELDS(input)

  int16_t operator()(int16_t x) const { return logistic_q15(input(x)); }
};

struct Tanh16 {
  SigmoidInput input;
  MIDGE_FIELDS(input)

  int16_t operator()(int16_t x) const { return tanh_q15(input(x)); }
};

struct LeakyRelu {
  float slope;
  MIDGE_FIELDS(slope)

  constexpr float operator()(float x) const { return x > 0 ? x : x * slope; }
};

template <class T>
struct QuantizedLeakyRelu {
  int32_t zero;
  Multiplier left;
  int32_t left_sign;
  Requantize<T> right;
  MIDGE_FIELDS(zero, left, left_sign, right)

  constexpr T operator()(T stored) const {
    const int32_t x = stored - zero;
    return x >= 0 ? right(x) : right.store(left_sign * rescale_saturating(x, left));
  }
};

struct ParametricRelu {
  constexpr float operator()(float x, float slope) const { return x >= 0 ? x : x * slope; }
};

// With 16 bits the zero point is 0, so that the product fits.
template <class T, class Slope>
struct QuantizedParametricRelu {
  int32_t zero;
  int32_t slope_zero;
  Multiplier left;
  Requantize<T> right;
  MIDGE_FIELDS(zero, slope_zero, left, right)

  constexpr T operator()(T stored, Slope slope) const {
    const int32_t x = stored - zero;
    return x >= 0 ? right(x) : right.store(rescale_saturating(x * (slope - slope_zero), left));
  }
};

MIDGE_HEADER_OF(Relu, Elu, Gelu, ApproximateGelu, HardSwish, Logistic, Tanh, Logistic16, Tanh16,
                LeakyRelu, QuantizedLeakyRelu, ParametricRelu, QuantizedParametricRelu)

}  // namespace midge
