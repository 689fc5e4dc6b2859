// The arithmetic of recurrent layers with float activations; see recurrent.h.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/conv/quantize_rows.h"
#include "midge/kernels/core/clamp.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/recurrent/recurrent.h"

namespace midge {

// A fused activation of any kind.
struct Nonlinearity {
  Clamp<float> range;
  bool is_tanh;
  bool is_sign_bit;
  MIDGE_FIELDS(range, is_tanh, is_sign_bit)

  float operator()(float value) const { return is_tanh ? real::tanh(value) : piecewise(value); }

  // Any kind but tanh, for a caller that would not link the C library's.
  float piecewise(float value) const {
    if (is_sign_bit) return copysignf(1, value) < 0 ? 1 : 0;
    return range(value);
  }
};

template <class T>
struct ScaledVector {
  const T* values;
  int32_t size;
  RowScale scale;
};

// Floats as they are, or quantised into `spare`.
template <class Weight>
ScaledVector<Weight> to_weight_type(const float* values, int32_t size,
                                    [[maybe_unused]] bool asymmetric,
                                    [[maybe_unused]] void* spare) {
  if constexpr (kIsFloat<Weight>) {
    return {values, size, {1, 0}};
  } else {
    auto* stored = static_cast<int8_t*>(spare);
    return {stored, size, quantize_row(values, size, asymmetric, stored)};
  }
}

// With float weights, or with int8 ones in a dynamic-range layer. A Factor is the scale of int8
// weights.
template <class WeightType>
struct FloatMath {
  using Value = float;
  using Cell = float;
  using Weight = WeightType;
  using Peephole = WeightType;
  using Bias = float;
  using Factor = float;
  using Vector = ScaledVector<Weight>;
  using Portable = MatVec<Conditional<kIsFloat<Weight>, ConvFloat32, ConvInt8>>;
  static constexpr bool kHasExtras = true;
  static constexpr float kOne = 1;

  Nonlinearity activation;
  bool asymmetric;
  // The rest is for an LSTM.
  Clamp<float> cell_range;
  Clamp<float> projection_range;
  float peephole_factors[kGateCount];
  float projection_factor;
  MIDGE_FIELDS(activation, asymmetric, cell_range, projection_range, peephole_factors,
               projection_factor)

  static int32_t spare_bytes(int32_t size) { return kIsFloat<Weight> ? 0 : size; }

  Vector vector(int /*feed*/, const float* values, int32_t size, void* spare) const {
    return to_weight_type<Weight>(values, size, asymmetric, spare);
  }

  template <class Product>
  static void accumulate(const Vector& vector, const Weight* weights, const float* bias,
                         [[maybe_unused]] float factor, int32_t rows, float* sums) {
    if constexpr (kIsFloat<Weight>) {
      for (int32_t row = 0; bias != nullptr && row < rows; ++row) sums[row] += bias[row];
      for (int32_t first = 0; first < rows; first += kMatVecRows) {
        const MatrixBlock block = {first * vector.size, lesser(kMatVecRows, rows - first),
                                   vector.size, vector.size};
        Product::add(vector.values, 0, weights, block, sums + first);
      }
    } else {
      const float scale = vector.scale.scale * factor;
      for_each_row_sum<Product>(vector.values, vector.scale.zero, vector.size, weights, rows,
                                [&](int32_t row, int32_t sum) {
                                  const float term = static_cast<float>(sum) * scale;
                                  sums[row] += bias != nullptr ? term + bias[row] : term;
                                });
    }
  }

  static float sigmoid(float sum) { return 1 / (1 + real::exp(-sum)); }
  float blend(float keep, float cell, float admit, float candidate) const {
    return cell_range(keep * cell + admit * activation(candidate));
  }
  float emit(float gate, float cell) const { return gate * activation(cell); }

  void peep(int gate, const Weight* weights, const float* cell, int32_t cells, float* sums) const {
    for (int32_t i = 0; i < cells; ++i) {
      sums[i] += static_cast<float>(weights[i]) * integer_factor(peephole_factors[gate]) * cell[i];
    }
  }

  static void normalize(int /*gate*/, const float* weights, const float* bias, int32_t cells,
                        float* sums) {
    constexpr float kLeastVariance = 1e-8F;
    float total = 0;
    for (int32_t i = 0; i < cells; ++i) total += sums[i];
    const float mean = total / static_cast<float>(cells);
    float squares = 0;
    for (int32_t i = 0; i < cells; ++i) squares += (sums[i] - mean) * (sums[i] - mean);
    const float scale = 1 / sqrtf(squares / static_cast<float>(cells) + kLeastVariance);
    for (int32_t i = 0; i < cells; ++i) sums[i] = (sums[i] - mean) * scale * weights[i] + bias[i];
  }

  template <class Product>
  void project(const float* values, int32_t cells, const Weight* weights, const float* bias,
               int32_t rows, float* state, void* spare) const {
    for (int32_t i = 0; i < rows; ++i) state[i] = 0;
    accumulate<Product>(vector(kHiddenFeed, values, cells, spare), weights, bias, projection_factor,
                        rows, state);
    for (int32_t i = 0; i < rows; ++i) state[i] = projection_range(state[i]);
  }
};

MIDGE_HEADER_OF(FloatMath)

}  // namespace midge
