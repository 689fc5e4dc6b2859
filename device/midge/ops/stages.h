// Sets up the output stage of a layer.
#pragma once

#include "midge/kernels/conv/output_stage.h"
#include "midge/ops/layer.h"

namespace midge {

// The operands behind StageTables.
struct StageMemory {
  Memory factors;
  Memory row_scales;
};

// Emits the step that quantises a dynamic-range layer's input, which then stands for the input.
Status quantize_input(Node& node, WeightedLayer& layer, StageMemory& memory);

// The weights' scales, where they lie in the model.
Status find_weight_scales(Node& node, const WeightedLayer& layer, StageMemory& memory);

inline Status set_up(Node& node, WeightedLayer& layer, FloatStage& stage, StageMemory& /*memory*/) {
  return clamp_for(node, layer.activation, layer.output, stage.clamp);
}

inline Status set_up(Node& node, WeightedLayer& layer, HybridStage& stage, StageMemory& memory) {
  // Old converters stored the same signed bytes under this type.
  if (layer.weights.type == Type::kUint8) layer.weights.type = Type::kInt8;
  stage.per_channel = layer.weights.scales.size() > 1;
  MIDGE_TRY(find_weight_scales(node, layer, memory));
  MIDGE_TRY(clamp_for(node, layer.activation, layer.output, stage.clamp));
  return quantize_input(node, layer, memory);
}

template <class Value, class Sum>
Status set_up(Node& node, WeightedLayer& layer, MultiplierStage<Value, Sum>& stage,
              StageMemory& memory) {
  LayerScales scales;
  MIDGE_TRY(read_scales(node, layer, scales));
  ConvConstants<ConvInt8> constants = {};
  scales.describe(layer, constants);
  const int32_t count = layer.weights.scales.size();
  memory.factors = node.table<uint8_t>(MultiplierTable::bytes(count), [&](uint8_t* table) {
    MultiplierTable::fill(constants, count, table);
  });
  stage.multiplier_count = count;
  stage.input_zero = static_cast<int16_t>(scales.input.zero_point);
  stage.output_zero = static_cast<int16_t>(scales.output.zero_point);
  stage.narrow_sums = layer.narrow_sums;
  return clamp_for(node, layer.activation, scales.output, stage.clamp);
}

template <class Value, class Sum>
Status set_up(Node& node, WeightedLayer& layer, RealStage<Value, Sum>& stage, StageMemory& memory) {
  MIDGE_TRY(node.expect_quantized(layer.input.operand, layer.output));
  MIDGE_TRY(find_weight_scales(node, layer, memory));
  stage.input_scale = layer.input.operand.scale();
  stage.output_scale = layer.output.scale();
  stage.input_zero = static_cast<int16_t>(layer.input.operand.zero_point());
  stage.output_zero = static_cast<int16_t>(layer.output.zero_point());
  stage.per_channel = layer.weights.scales.size() > 1;
  return clamp_for(node, layer.activation, layer.output, stage.clamp);
}

inline Status set_up(Node& /*node*/, WeightedLayer& /*layer*/, RawStage& /*stage*/,
                     StageMemory& /*memory*/) {
  return Status::kOk;
}

}  // namespace midge
