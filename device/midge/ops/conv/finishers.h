// Sets up the finisher of a layer.
#pragma once

#include "midge/kernels/conv/finishers.h"
#include "midge/ops/conv/layer.h"

namespace midge {

// The operands behind FinisherTables.
struct FinisherMemory {
  Memory factors;
  Memory row_scales;
};

// Emits the step that quantises a dynamic-range layer's input, which then stands for the input.
Status quantize_input(Node& node, WeightedLayer& layer, FinisherMemory& memory);

// The weights' scales, where they lie in the model.
Status find_weight_scales(Node& node, const WeightedLayer& layer, FinisherMemory& memory);

inline Status set_up(Node& node, WeightedLayer& layer, FloatFinisher& finisher,
                     FinisherMemory& /*memory*/) {
  return clamp_for(node, layer.activation, layer.output, finisher.clamp);
}

inline Status set_up(Node& node, WeightedLayer& layer, HybridFinisher& finisher,
                     FinisherMemory& memory) {
  // Old converters stored the same signed bytes under this type.
  if (layer.weights.type == Type::kUint8) layer.weights.type = Type::kInt8;
  finisher.per_channel = layer.weights.scales.size() > 1;
  MIDGE_TRY(find_weight_scales(node, layer, memory));
  MIDGE_TRY(clamp_for(node, layer.activation, layer.output, finisher.clamp));
  return quantize_input(node, layer, memory);
}

template <class Value, class Sum>
Status set_up(Node& node, WeightedLayer& layer, MultiplierFinisher<Value, Sum>& finisher,
              FinisherMemory& memory) {
  LayerScales scales;
  MIDGE_TRY(read_scales(node, layer, scales));
  ConvConstants<ConvInt8> constants = {};
  scales.describe(layer, constants);
  const int32_t count = layer.weights.scales.size();
  memory.factors = node.table<uint8_t>(MultiplierTable::bytes(count), [&](uint8_t* table) {
    MultiplierTable::fill(constants, count, table);
  });
  finisher.multiplier_count = count;
  finisher.input_zero = static_cast<int16_t>(scales.input.zero_point);
  finisher.output_zero = static_cast<int16_t>(scales.output.zero_point);
  finisher.narrow_sums = layer.narrow_sums;
  return clamp_for(node, layer.activation, scales.output, finisher.clamp);
}

template <class Value, class Sum>
Status set_up(Node& node, WeightedLayer& layer, RealFinisher<Value, Sum>& finisher,
              FinisherMemory& memory) {
  MIDGE_TRY(node.expect_quantized(layer.input.operand, layer.output));
  MIDGE_TRY(find_weight_scales(node, layer, memory));
  finisher.input_scale = layer.input.operand.scale();
  finisher.output_scale = layer.output.scale();
  finisher.input_zero = static_cast<int16_t>(layer.input.operand.zero_point());
  finisher.output_zero = static_cast<int16_t>(layer.output.zero_point());
  finisher.per_channel = layer.weights.scales.size() > 1;
  return clamp_for(node, layer.activation, layer.output, finisher.clamp);
}

inline Status set_up(Node& /*node*/, WeightedLayer& /*layer*/, RawFinisher& /*finisher*/,
                     FinisherMemory& /*memory*/) {
  return Status::kOk;
}

}  // namespace midge
