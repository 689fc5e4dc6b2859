// What the operators that multiply by weights have in common, whichever kernel runs them.
#pragma once

#include <stdint.h>

#include "midge/kernels/conv/conv_contract.h"
#include "midge/ops/common/activation.h"
#include "midge/ops/common/prepare.h"

namespace midge {

// The types of a scheme whose weights are whole bytes or floats.
template <class T>
using TypesFor = Conditional<kIsFloat<T>, ConvFloat32,
                             Conditional<kIsSame<T, int16_t>, ConvInt16, ConvTypes<T, T, int32_t>>>;

// A tensor on its way to a kernel. Steps may have put its values elsewhere, in another type or
// order; its shape and quantisation remain the operand's.
struct LayerOperand {
  LayerOperand() = default;
  LayerOperand(Operand tensor) : operand(tensor), values(tensor), type(tensor.type()) {}

  Operand operand;
  Memory values;
  Type type = Type::kUnknown;
};

struct LayerWeights : LayerOperand {
  LayerWeights() = default;
  MIDGE_AT_LOAD LayerWeights(Operand tensor);

  Vector<float> scales;
  bool is_symmetric = true;  // False if it has one scale, and a zero point other than 0.
};

struct WeightedLayer {
  LayerOperand input;
  LayerWeights weights;
  LayerOperand bias;
  Operand output;
  int32_t out_channels = 0;
  int32_t channel_axis = 0;  // Of the weights.
  int32_t weight_zero = 0;
  Activation activation = Activation::kNone;
  // A 16-bit layer that asks for 32-bit sums.
  bool narrow_sums = false;
  // For a dynamic-range layer: how many parts of its input get a scale of their own, and how.
  int32_t rows = 0;
  bool asymmetric = false;
};

struct ConvLayer : WeightedLayer {
  Window window = {};
  int32_t in_channels = 0;
  int32_t groups = 1;
};

// Checks the types of a layer's operands, and the size of its bias.
MIDGE_AT_LOAD Status expect_layer_types(Node& node, const WeightedLayer& layer, Type input,
                                        Type weights, Type bias, Type output);

// Checks that there is one finite scale, or one for each channel, and gives the greatest.
MIDGE_AT_LOAD Status expect_weight_scales(Node& node, const WeightedLayer& layer, float& largest);

// Sets weight_zero, if the weights have a single zero point.
MIDGE_AT_LOAD Status read_weight_zero(Node& node, WeightedLayer& layer);

// Gives a 16-bit layer a 64-bit bias. `requested` is the type of sum that its options name.
Status widen_bias(Node& node, Type requested, WeightedLayer& layer);

// Expands int4 weights into scratch memory, at each invocation.
Status widen_weights(Node& node, WeightedLayer& layer);

// The checked quantisation of an integer layer.
struct LayerScales {
  Affine input;
  Affine output;
  Multiplier largest;  // Of the channels' multipliers. If that is zero, its shift is -31.

  // Fills in what `constants` says about scales. They then point into this.
  template <class Types>
  void describe(const WeightedLayer& layer, ConvConstants<Types>& constants) const {
    constants.weight_scales = layer.weights.scales.data();
    constants.input_scale = input.scale;
    constants.output_scale = output.scale;
    constants.max_shift = largest.shift;
    constants.multipliers = layer.weights.scales.size() == 1 ? &largest : nullptr;
  }
};

MIDGE_AT_LOAD Status read_scales(Node& node, const WeightedLayer& layer, LayerScales& scales);

}  // namespace midge
