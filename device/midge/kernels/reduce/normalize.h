// Normalising each row of a matrix by the squares of its values.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/math/fixed_point.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/math/requantize.h"

namespace midge {

inline float sum_of_squares(const float* values, int32_t count) {
  float sum = 0;
  for (int32_t i = 0; i < count; ++i) sum += values[i] * values[i];
  return sum;
}

struct L2NormalizeFloat {
  using Params = RowParams;

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }

  static void run(const Params& p, const float* input, float* output) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.depth, output += p.depth) {
      const float length = greater(sqrtf(sum_of_squares(input, p.depth)), 1e-6F);
      for (int32_t i = 0; i < p.depth; ++i) output[i] = input[i] / length;
    }
  }
};

// The output has 7 bits of fraction, about the middle of its range.
template <class T>
struct L2Normalize8 {
  struct Params {
    int32_t rows;
    int32_t depth;
    int32_t zero;
    MIDGE_FIELDS(rows, depth, zero)
  };

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }

  static void run(const Params& p, const T* input, T* output) {
    // The references differ by type in whether the 7 bits join the value or the shift.
    constexpr int32_t kValueBits = kIsSigned<T> ? 0 : 7;
    const int32_t depth = p.depth;
    const int32_t zero = p.zero;
    for (int32_t row = 0; row < p.rows; ++row, input += depth, output += depth) {
      uint64_t sum = 0;
      for (int32_t i = 0; i < depth; ++i) sum += (input[i] - zero) * (input[i] - zero);
      const Multiplier factor = shifted(reciprocal_sqrt(sum), 7 - kValueBits);
      for (int32_t i = 0; i < depth; ++i) {
        const int32_t x = (input[i] - zero) * (1 << kValueBits);
        output[i] = saturate<T>(rescale(x, factor) + (lowest<T>() + 128));
      }
    }
  }
};

// x / (bias + alpha * the squares within `radius` of x)^beta. LiteRT's reference kernel leaves out
// the last of them, unlike its optimised one and TensorFlow.
struct LocalResponseNormalize {
  struct Params {
    int32_t rows;
    int32_t depth;
    int32_t radius;  // In [0, depth].
    float bias;
    float alpha;
    float beta;
    MIDGE_FIELDS(rows, depth, radius, bias, alpha, beta)
  };

  static void run(const Params& p, const float* input, float* output) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.depth, output += p.depth) {
      for (int32_t i = 0; i < p.depth; ++i) {
        const int32_t begin = greater<int32_t>(i - p.radius, 0);
        const int32_t end = lesser<int32_t>(i + p.radius + 1, p.depth);
        const float sum = sum_of_squares(input + begin, end - begin);
        output[i] = input[i] * real::pow(p.bias + p.alpha * sum, -p.beta);
      }
    }
  }
};

MIDGE_HEADER_OF(L2NormalizeFloat, L2Normalize8, LocalResponseNormalize)

}  // namespace midge
