// What becomes of the sums of a MatVec. A finisher is part of a kernel's Params, and has
//
//   int32_t zero(const FinisherTables& tables, int32_t row) const;
//   Output operator()(Sum sum, const FinisherTables& tables, int32_t row, int32_t channel) const;
//
// The first gives the input's zero point. A row is a part of the input with a scale of its own.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/memory.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/conv/quantize_rows.h"
#include "midge/kernels/core/clamp.h"

namespace midge {

// The operands that a finisher may read.
template <class Bias>
struct FinisherTables {
  const Bias* biases;      // Null if the layer has none.
  const void* factors;     // A MultiplierTable, or the weights' scales at any alignment.
  const void* row_scales;  // From QuantizeRows.

  Bias biased(Bias sum, int32_t channel) const {
    return biases != nullptr ? wrapping_add(sum, biases[channel]) : sum;
  }
  float weight_scale(bool per_channel, int32_t channel) const {
    return load_unaligned<float>(factors, per_channel ? channel : 0);
  }
  RowScale row_scale(int32_t row) const { return static_cast<const RowScale*>(row_scales)[row]; }
};

struct FloatFinisher {
  using Bias = float;
  using Output = float;

  Clamp<float> clamp;
  MIDGE_FIELDS(clamp)

  static int32_t zero(const FinisherTables<float>& /*tables*/, int32_t /*row*/) { return 0; }
  float operator()(float sum, const FinisherTables<float>& tables, int32_t /*row*/,
                   int32_t channel) const {
    return clamp(tables.biased(sum, channel));
  }
};

struct HybridFinisher {
  using Bias = float;
  using Output = float;

  Clamp<float> clamp;
  bool per_channel;
  MIDGE_FIELDS(clamp, per_channel)

  static int32_t zero(const FinisherTables<float>& tables, int32_t row) {
    return tables.row_scale(row).zero;
  }
  float operator()(int32_t sum, const FinisherTables<float>& tables, int32_t row,
                   int32_t channel) const {
    const float scale = tables.row_scale(row).scale * tables.weight_scale(per_channel, channel);
    return clamp(tables.biased(static_cast<float>(sum) * scale, channel));
  }
};

// The arithmetic of conv_contract.h.
template <class Value, class Sum>
struct MultiplierFinisher {
  using Bias = Sum;
  using Output = Value;

  Clamp<Value> clamp;
  int32_t multiplier_count;
  int16_t input_zero;
  int16_t output_zero;
  // The model asks for 32-bit sums, which round differently. They are kept in 64 bits even so: one
  // that would overflow in the reference kernels then gives the right result.
  bool narrow_sums;
  MIDGE_FIELDS(clamp, multiplier_count, input_zero, output_zero, narrow_sums)

  int32_t zero(const FinisherTables<Sum>& /*tables*/, int32_t /*row*/) const { return input_zero; }
  Value operator()(Sum sum, const FinisherTables<Sum>& tables, int32_t /*row*/,
                   int32_t channel) const {
    const Multiplier by = MultiplierTable(tables.factors, multiplier_count)[channel];
    return clamp(wrapping_add<int32_t>(scaled(tables.biased(sum, channel), by), output_zero));
  }

 private:
  int32_t scaled(Sum sum, Multiplier by) const {
    if constexpr (kIsSame<Sum, int64_t>) {
      const int32_t most = INT32_MAX >> greater<int32_t>(by.shift, 0);
      if (narrow_sums && sum <= most && sum >= ~most) return rescale(static_cast<int32_t>(sum), by);
    }
    return rescale(sum, by);
  }
};

// Scales in double precision and rounds once, as LiteRT does in the dense layers that TFLM lacks.
template <class Value, class Sum>
struct RealFinisher {
  using Bias = Sum;
  using Output = Value;

  Clamp<Value> clamp;
  float input_scale;
  float output_scale;
  int16_t input_zero;
  int16_t output_zero;
  bool per_channel;
  MIDGE_FIELDS(clamp, input_scale, output_scale, input_zero, output_zero, per_channel)

  int32_t zero(const FinisherTables<Sum>& /*tables*/, int32_t /*row*/) const { return input_zero; }
  Value operator()(Sum sum, const FinisherTables<Sum>& tables, int32_t /*row*/,
                   int32_t channel) const {
    const double weight_scale = tables.weight_scale(per_channel, channel);
    const double factor = double{input_scale} * weight_scale / double{output_scale};
    const double scaled = round(static_cast<double>(tables.biased(sum, channel)) * factor);
    return clamp(truncate_saturating<int32_t>(scaled + output_zero));
  }
};

// The sums of the stored values, whatever their zero points.
struct RawFinisher {
  using Bias = int32_t;
  using Output = int32_t;

  static int32_t zero(const FinisherTables<int32_t>& /*tables*/, int32_t /*row*/) { return 0; }
  int32_t operator()(int32_t sum, const FinisherTables<int32_t>& /*tables*/, int32_t /*row*/,
                     int32_t /*channel*/) const {
    return sum;
  }
};

MIDGE_HEADER_OF(FloatFinisher, HybridFinisher, MultiplierFinisher, RealFinisher, RawFinisher)

}  // namespace midge
