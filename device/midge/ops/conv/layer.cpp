#include "midge/ops/conv/layer.h"

#include <float.h>

#include "midge/kernels/compressed/widen.h"

namespace midge {

LayerWeights::LayerWeights(Operand tensor) : LayerOperand(tensor) {
  const Quantization quantization = tensor.stored().quantization();
  scales = quantization.scales();
  is_symmetric = scales.size() != 1 || quantization.zero_points()[0] == 0;
}

Status expect_layer_types(Node& node, const WeightedLayer& layer, Type input, Type weights,
                          Type bias, Type output) {
  MIDGE_REQUIRE(layer.input.type == input, node.bad_type(layer.input.operand));
  MIDGE_REQUIRE(layer.weights.type == weights, node.bad_type(layer.weights.operand));
  MIDGE_TRY(node.expect_type(output, layer.output));
  const Operand biases = layer.bias.operand;
  if (!biases.present()) return Status::kOk;
  MIDGE_REQUIRE(layer.bias.type == bias, node.bad_type(biases));
  return biases.count() == layer.out_channels ? Status::kOk : node.bad_shape(biases);
}

Status expect_weight_scales(Node& node, const WeightedLayer& layer, float& largest) {
  const Vector<float> scales = layer.weights.scales;
  bool valid = scales.size() == 1;
  if (!valid && scales.size() == layer.out_channels) {
    // Some files name a wrong axis, or none. That only matters if the scales fit that axis too.
    const Operand weights = layer.weights.operand;
    const int32_t axis = weights.stored().quantization().axis();
    valid = axis == layer.channel_axis || weights.dim(axis) != scales.size();
  }
  largest = 0;
  for (int32_t i = 0; i < scales.size(); ++i) {
    valid = valid && scales[i] >= 0 && scales[i] <= FLT_MAX;
    largest = greater(largest, scales[i]);
  }
  return valid ? Status::kOk : node.bad_quantization(layer.weights.operand);
}

Status read_scales(Node& node, const WeightedLayer& layer, LayerScales& scales) {
  MIDGE_TRY(node.read_affine(layer.input.operand, scales.input));
  MIDGE_TRY(node.read_affine(layer.output, scales.output));
  float weight_scale = 0;
  MIDGE_TRY(expect_weight_scales(node, layer, weight_scale));
  scales.largest = to_multiplier(scales.input.scale, weight_scale, scales.output.scale);
  if (scales.largest.mantissa == 0) scales.largest.shift = -31;
  return Status::kOk;
}

Status read_weight_zero(Node& node, WeightedLayer& layer) {
  if (layer.weights.is_symmetric) return Status::kOk;
  Affine affine = {};
  MIDGE_TRY(node.read_affine(layer.weights.operand, affine));
  layer.weight_zero = affine.zero_point;
  return Status::kOk;
}

Status widen_bias(Node& node, Type requested, WeightedLayer& layer) {
  const Operand bias = layer.bias.operand;
  layer.narrow_sums = (bias.present() ? bias.type() : requested) == Type::kInt32;
  if (bias.type() != Type::kInt32 && bias.type() != Type::kInt16) return Status::kOk;
  const CountParams p = {bias.count()};
  layer.bias.values = node.scratch(p.count * int64_t{sizeof(int64_t)});
  layer.bias.type = Type::kInt64;
  return layer.narrow_sums ? node.emit<WidenBias<int32_t>>(p, bias, layer.bias.values)
                           : node.emit<WidenBias<int16_t>>(p, bias, layer.bias.values);
}

Status widen_weights(Node& node, WeightedLayer& layer) {
  const Operand weights = layer.weights.operand;
  if (weights.type() != Type::kInt4) return Status::kOk;
  layer.weights.values = node.scratch(weights.count());
  layer.weights.type = Type::kInt8;
  return node.emit<WidenInt4>({weights.count()}, weights, layer.weights.values);
}

}  // namespace midge
