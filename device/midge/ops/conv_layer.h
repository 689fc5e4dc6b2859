// What convolutions, depthwise convolutions and dense layers share once their geometry is known:
// types, quantisation, the choice of kernel and its table.
#pragma once

#include <float.h>

#include "midge/kernels/conv_choice.h"
#include "midge/loader/loader.h"
#include "midge/ops/activation.h"
#include "midge/ops/prepare.h"

// A microcontroller has no RAM for a second copy of the weights, so its firmware leaves out the
// kernels that would need one, and Kernels::kPacked means Kernels::kTuned there.
#if defined(MIDGE_REFLECTION) || MIDGE_BUILDS_X86 || MIDGE_BUILDS_NEON
#define MIDGE_PACKS_AT_LOAD true
#else
#define MIDGE_PACKS_AT_LOAD false
#endif

namespace midge {

struct ConvLayer {
  Operand input;
  Operand weights;
  Operand bias;
  Operand output;
  Window window;
  int32_t in_channels;
  int32_t out_channels;
  int32_t groups;
  Activation activation;
  // The reference kernels of some layers round input scale * weight scale to a float.
  bool float_scale_product;
};

namespace detail {

template <class Types>
Status quantize_conv(Node& node, const ConvLayer& layer, ConvParams<typename Types::Value>& p,
                     ConvConstants<Types>& constants) {
  MIDGE_TRY(node.expect_quantized(layer.input, layer.output));
  const Vector<float> scales = layer.weights.stored().quantization().scales();
  MIDGE_REQUIRE(scales.size() == 1 || scales.size() == layer.out_channels,
                node.bad_quantization(layer.weights));
  float largest = 0;
  for (int32_t i = 0; i < scales.size(); ++i) {
    MIDGE_REQUIRE(scales[i] >= 0 && scales[i] <= FLT_MAX, node.bad_quantization(layer.weights));
    largest = greater(largest, scales[i]);
  }
  p.per_channel = scales.size() > 1;
  p.input_zero = static_cast<int16_t>(layer.input.zero_point());
  p.output_zero = static_cast<int16_t>(layer.output.zero_point());
  if constexpr (kIsSame<Types, ConvUint8>) {
    MIDGE_TRY(node.expect_quantized(layer.weights));
    p.weight_zero = static_cast<int16_t>(layer.weights.zero_point());
  }

  constants.weight_scales = scales.data();
  constants.input_scale = layer.input.scale();
  constants.output_scale = layer.output.scale();
  if (layer.float_scale_product && !p.per_channel) {
    static constexpr float kOne = 1;
    constants.input_scale = lesser(constants.input_scale * largest, FLT_MAX);
    constants.weight_scales = &kOne;
    largest = kOne;
  }
  const Multiplier top = to_multiplier(constants.input_scale, largest, constants.output_scale);
  constants.max_shift = top.mantissa != 0 ? top.shift : -31;
  return Status::kOk;
}

template <class Kernel>
Status emit_conv_kernel(Node& node, const ConvLayer& layer, const typename Kernel::Params& p,
                        const typename Kernel::Constants& constants) {
  const Memory table = node.table<uint8_t>(
      Kernel::table_bytes(p), [&](uint8_t* bytes) { Kernel::pack(p, constants, bytes); });
  const int64_t scratch_bytes = Kernel::scratch_bytes(p);
  const Memory scratch = scratch_bytes > 0 ? node.scratch(scratch_bytes) : Memory();
  const Memory weights = Kernel::kPacksWeights ? Memory() : layer.weights.memory();
  const Memory bias = Kernel::kPacksWeights ? Memory() : layer.bias.memory();
  return node.emit<Kernel>(p, layer.input, weights, bias, table, layer.output, scratch);
}

}  // namespace detail

// Family is Conv or Depthwise. The output must be defined.
template <template <class> class Family, class Types>
Status emit_conv_layer(Node& node, const ConvLayer& layer) {
  using Value = typename Types::Value;
  MIDGE_TRY(node.expect_type(TypeOf<Value>::kValue, layer.input, layer.output));
  MIDGE_TRY(node.expect_type(TypeOf<typename Types::Weight>::kValue, layer.weights));
  MIDGE_TRY(node.expect_type(TypeOf<typename Types::Sum>::kValue, layer.bias));
  MIDGE_REQUIRE(!layer.bias.present() || layer.bias.count() == layer.out_channels,
                node.bad_shape(layer.bias));
  if (layer.output.count() == 0) return Status::kOk;

  ConvParams<Value> p = {};
  p.window = layer.window;
  p.in_channels = layer.in_channels;
  p.out_channels = layer.out_channels;
  p.groups = layer.groups;
  ConvConstants<Types> constants = {};
  constants.known =
      layer.weights.is_constant() && (!layer.bias.present() || layer.bias.is_constant());
  constants.weights = layer.weights.data();
  constants.biases = layer.bias.data();
  if constexpr (!kIsFloat<Value>) MIDGE_TRY(detail::quantize_conv(node, layer, p, constants));
  MIDGE_TRY(clamp_for(node, layer.activation, layer.output, p.clamp));

  Status status = Status::kOk;
  const auto emit = [&](auto tag) {
    status = detail::emit_conv_kernel<typename decltype(tag)::Is>(node, layer, p, constants);
  };
  const IsaSet isas = node.loader().request().portable_convolutions ? IsaSet() : node.isas();
  if (MIDGE_PACKS_AT_LOAD && node.may_pack_weights()) {
    choose_conv_kernel<Family<Types>, MIDGE_PACKS_AT_LOAD>(isas, p, constants, emit);
  } else {
    choose_conv_kernel<Family<Types>, false>(isas, p, constants, emit);
  }
  return status;
}

}  // namespace midge
