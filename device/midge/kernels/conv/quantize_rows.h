// Dynamic-range ("hybrid") layers have float inputs and integer weights. They quantise each row of
// the input to int8 as it comes, multiply integers, and scale the sums back.
#pragma once

#include <float.h>
#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// real = scale * (stored - zero)
struct RowScale {
  float scale;
  int32_t zero;
};

namespace detail {

inline RowScale asymmetric_scale(double low, double high) {
  const double scale = (high - low) / 255;
  // Both ends give the same zero point but for rounding, which decides a tie. LiteRT trusts the end
  // that is nearer to zero.
  const double below = -low / scale;
  const double above = high / scale;
  const double zero = 128 + below < 127 + above ? below - 128 : 127 - above;
  return {static_cast<float>(scale), truncate_saturating<int8_t>(round(zero))};
}

}  // namespace detail

// stored = row.zero + real * inverse, rounded.
struct RowQuantization {
  RowScale row;
  float inverse;
};

// For a row whose values lie in [low, high], which includes 0.
inline RowQuantization quantization_between(float low, float high, bool asymmetric) {
  const float reach = greater(-low, high);
  if (reach < FLT_MIN) return {{1, 0}, 0};
  if (!asymmetric) return {{reach / 127, 0}, 127 / reach};
  const RowScale row = detail::asymmetric_scale(low, high);
  return {row, 1 / row.scale};
}

// `stored` may be where `values` is.
inline RowScale quantize_row(const float* values, int32_t count, bool asymmetric, int8_t* stored) {
  float low = 0;
  float high = 0;
  for (int32_t i = 0; i < count; ++i) {
    low = lesser(low, values[i]);
    high = greater(high, values[i]);
  }
  const RowQuantization to = quantization_between(low, high, asymmetric);
  const auto zero = static_cast<float>(to.row.zero);
  for (int32_t i = 0; i < count; ++i) {
    stored[i] = truncate_saturating<int8_t>(roundf(zero + values[i] * to.inverse));
  }
  return to.row;
}

struct QuantizeRows {
  struct Params {
    int32_t rows;
    int32_t row_size;
    bool asymmetric;
    MIDGE_FIELDS(rows, row_size, asymmetric)
  };

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }

  // `scales` receives a RowScale for each row.
  static void run(const Params& p, const float* input, int8_t* output, void* scales) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.row_size, output += p.row_size) {
      static_cast<RowScale*>(scales)[row] = quantize_row(input, p.row_size, p.asymmetric, output);
    }
  }

  static Division division(const Params& p) { return {p.rows, int64_t{p.rows} * p.row_size}; }
  template <class Kernel>
  static void run_part(const Params& p, Part rows, const float* input, int8_t* output,
                       void* scales) {
    const int32_t first = rows.first * p.row_size;
    Kernel::run({rows.count, p.row_size, p.asymmetric}, input + first, output + first,
                static_cast<RowScale*>(scales) + rows.first);
  }
};

MIDGE_HEADER_OF(QuantizeRows)

}  // namespace midge
