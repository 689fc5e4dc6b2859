#include "midge/ops/recurrent/lstm_layer.h"

#include <float.h>
#include <math.h>

namespace midge {
namespace {

// The three LSTM operators begin their options alike.
enum Option { kActivation, kCellClip, kProjectionClip };

constexpr float kGateSumScale = 1.0F / (1 << 12);
constexpr float kGateScale = 1.0F / (1 << 15);

// ±limit, where that is above zero.
template <class T>
Clamp<T> clip_to(T limit) {
  if (limit > 0) return {-limit, limit};
  return {lowest<T>(), highest<T>()};
}

Status derive_states(Node& node, const LstmLayer& layer, int least_power, int most_power,
                     FixedStates& states) {
  MIDGE_TRY(node.expect_quantized(layer.input, layer.hidden, layer.cell));
  states.input_zero = static_cast<int16_t>(layer.input.zero_point());
  states.hidden_zero = static_cast<int16_t>(layer.hidden.zero_point());
  // The nearest power of two, which is the scale itself in a converter's model.
  constexpr float kRootOfHalf = 0.70710678F;
  int power = 0;
  if (frexpf(layer.cell.scale(), &power) < kRootOfHalf) --power;
  states.cell_power = power;
  return power >= least_power && power <= most_power ? Status::kOk
                                                     : node.bad_quantization(layer.cell);
}

// LiteRT, which alone runs the full integer layer, works its factors out in float.
Status derive_factor(Node& node, Operand weights, float from, float to, Multiplier& factor) {
  float scale = 0;
  MIDGE_TRY(read_weight_scale(node, weights, scale));
  factor = to_multiplier(scale * from / to);
  return Status::kOk;
}

Status derive_gate_factors(Node& node, const LstmLayer& layer, int gate, float sum_scale,
                           Multiplier* factors) {
  const Operand* matrices = layer.gates[gate].matrices;
  MIDGE_TRY(derive_factor(node, matrices[kInputFeed], layer.input.scale(), sum_scale,
                          factors[kInputFeed]));
  return derive_factor(node, matrices[kHiddenFeed], layer.hidden.scale(), sum_scale,
                       factors[kHiddenFeed]);
}

// The intermediate tensors are the four gates' sums and then what the cell emits.
Status read_intermediate_scale(Node& node, int index, float& scale) {
  scale = node.intermediate(index).quantization().scales()[0];
  MIDGE_REQUIRE(scale > 0 && scale <= FLT_MAX,
                node.unsupported("The scales of its intermediate tensors are missing. Convert the "
                                 "model again, with a representative dataset."));
  return Status::kOk;
}

Status derive_full_gate(Node& node, const LstmLayer& layer, int gate,
                        LstmParams<FullFixedMath>& p) {
  const LstmLayer::Gate& operands = layer.gates[gate];
  float sum_scale = kGateSumScale;
  if (operands.norm.present()) {
    MIDGE_TRY(read_intermediate_scale(node, gate, sum_scale));
    MIDGE_TRY(derive_factor(node, operands.norm, 1, kGateSumScale, p.math.norm_factors[gate]));
    p.math.least_variances[gate] = truncate_saturating<int32_t>(10000 * operands.norm.scale());
  }
  MIDGE_TRY(derive_gate_factors(node, layer, gate, sum_scale, p.factors[gate]));
  const float cell_scale = 1.0F / static_cast<float>(1 << -p.math.states.cell_power);
  return derive_factor(node, operands.peephole, cell_scale, sum_scale,
                       p.math.peephole_factors[gate]);
}

}  // namespace

template <class Weight>
Status derive_math(Node& node, const LstmLayer& layer, LstmParams<FloatMath<Weight>>& p) {
  for (int gate = 0; gate < kGateCount; ++gate) {
    for (int feed = 0; feed < kFeedCount; ++feed) {
      MIDGE_TRY(read_weight_scale(node, layer.gates[gate].matrices[feed], p.factors[gate][feed]));
    }
    MIDGE_TRY(read_weight_scale(node, layer.gates[gate].peephole, p.math.peephole_factors[gate]));
  }
  MIDGE_TRY(read_weight_scale(node, layer.projection, p.math.projection_factor));
  p.math.asymmetric = layer.asymmetric;
  p.math.cell_range = clip_to(node.options().get<float>(kCellClip));
  p.math.projection_range = clip_to(node.options().get<float>(kProjectionClip));
  return read_nonlinearity(node, kActivation, p.math.activation);
}
template Status derive_math(Node&, const LstmLayer&, LstmParams<FloatMath<float>>&);
template Status derive_math(Node&, const LstmLayer&, LstmParams<FloatMath<int8_t>>&);

// Like both peers, the integer layers use tanh whatever their activation says.
template <class Types>
Status derive_math(Node& node, const LstmLayer& layer, LstmParams<PlainFixedMath<Types>>& p) {
  FixedStates& states = p.math.states;
  MIDGE_TRY(derive_states(node, layer, -30, 0, states));
  for (int gate = 0; gate < kGateCount; ++gate) {
    for (int feed = 0; feed < kFeedCount; ++feed) {
      float scale = 0;
      MIDGE_TRY(read_weight_scale(node, layer.gates[gate].matrices[feed], scale));
      const Operand source = feed == kInputFeed ? layer.input : layer.hidden;
      p.factors[gate][feed] = to_multiplier(source.scale(), scale, kGateSumScale);
    }
  }
  p.math.to_cell = to_multiplier(kGateScale, kGateScale, layer.cell.scale());
  states.to_hidden = to_multiplier(kGateScale, kGateScale, layer.hidden.scale());
  const auto clip = node.options().get<float>(kCellClip);
  const auto limit = truncate_saturating<int16_t>(double{clip} / double{layer.cell.scale()});
  states.cell_range = clip > 0 ? Clamp<int16_t>{-limit, limit} : clip_to<int16_t>(0);
  return Status::kOk;
}
template Status derive_math(Node&, const LstmLayer&, LstmParams<PlainFixedMath<ConvInt8>>&);
template Status derive_math(Node&, const LstmLayer&, LstmParams<PlainFixedMath<ConvInt16>>&);

Status derive_math(Node& node, const LstmLayer& layer, LstmParams<FullFixedMath>& p) {
  MIDGE_REQUIRE(!node.intermediate(kGateCount + 1).table.present(),
                node.unsupported("It keeps its gates in 8 bits. Convert the model again, with the "
                                 "converter's usual int8 quantisation."));
  FullFixedMath& math = p.math;
  MIDGE_TRY(derive_states(node, layer, -15, -9, math.states));
  MIDGE_TRY(node.expect_quantized(layer.output));
  for (int gate = 0; gate < kGateCount; ++gate) MIDGE_TRY(derive_full_gate(node, layer, gate, p));

  float emitted_scale = 0;
  MIDGE_TRY(read_intermediate_scale(node, kGateCount, emitted_scale));
  math.states.to_hidden = to_multiplier(kGateScale * kGateScale / emitted_scale);
  const auto zero = saturate<int8_t>(node.intermediate(kGateCount).quantization().zero_points()[0]);
  // A quirk of LiteRT: before a projection, it stores values around the negated zero point.
  math.emitted_zero = layer.projection.present() ? saturate<int8_t>(-zero) : zero;
  MIDGE_TRY(derive_factor(node, layer.projection, emitted_scale, layer.hidden.scale(),
                          math.projection_factor));

  const Table options = node.options();
  math.states.cell_range =
      clip_to(truncate_saturating<int16_t>(options.get<float>(kCellClip) / layer.cell.scale()));
  math.projection_range = clip_to(
      truncate_saturating<int8_t>(options.get<float>(kProjectionClip) / layer.output.scale()));
  return Status::kOk;
}

}  // namespace midge
