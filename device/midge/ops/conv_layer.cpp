#include "midge/ops/conv_layer.h"

#include "midge/kernels/conv_choice.h"
#include "midge/loader/loader.h"

namespace midge {
namespace {

// A microcontroller has no RAM for a second copy of the weights, so its firmware leaves out the
// kernels that would need one, and Kernels::kPacked means Kernels::kTuned there.
#if defined(MIDGE_REFLECTION) || MIDGE_BUILDS_X86 || MIDGE_BUILDS_NEON
constexpr bool kPacksAtLoad = true;
#else
constexpr bool kPacksAtLoad = false;
#endif

template <class Kernel>
Status emit_kernel(Node& node, const ConvLayer& layer, const typename Kernel::Params& p,
                   const typename Kernel::Constants& constants) {
  const Memory table = node.table<uint8_t>(
      Kernel::table_bytes(p), [&](uint8_t* bytes) { Kernel::pack(p, constants, bytes); });
  const int64_t scratch_bytes = Kernel::scratch_bytes(p);
  const Memory scratch = scratch_bytes > 0 ? node.scratch(scratch_bytes) : Memory();
  const Memory weights = Kernel::kPacksWeights ? Memory() : layer.weights.values;
  const Memory bias = Kernel::kPacksWeights ? Memory() : layer.bias.values;
  return node.emit<Kernel>(p, layer.input.values, weights, bias, table, layer.output, scratch);
}

template <class Portable>
Status emit_best_kernel(Node& node, const ConvLayer& layer, const typename Portable::Params& p,
                        const typename Portable::Constants& constants) {
  if constexpr (kIsSame<Portable, Conv<ConvInt8>>) {
    if (p.weight_zero != 0) return emit_kernel<AsymmetricConv>(node, layer, p, constants);
  }
  Status status = Status::kOk;
  const auto emit = [&](auto tag) {
    status = emit_kernel<typename decltype(tag)::Is>(node, layer, p, constants);
  };
  const IsaSet isas = node.loader().request().defer_tuning ? IsaSet() : node.isas();
  if (kPacksAtLoad && node.may_pack_weights()) {
    choose_conv_kernel<Portable, kPacksAtLoad>(isas, p, constants, emit);
  } else {
    choose_conv_kernel<Portable, false>(isas, p, constants, emit);
  }
  return status;
}

const void* constant_data(const Node& node, Memory memory) {
  return memory.is_constant() ? node.loader().at<const void>(memory.ref) : nullptr;
}

}  // namespace

bool may_copy_weights(const Node& node) {
  return kPacksAtLoad && (node.may_pack_weights() || node.loader().request().defer_tuning);
}

template <template <class> class Family, class Types>
Status emit_conv_layer(Node& node, const ConvLayer& layer) {
  using Value = typename Types::Value;
  MIDGE_TRY(expect_layer_types(node, layer, TypeOf<Value>::kValue,
                               TypeOf<typename Types::Weight>::kValue,
                               TypeOf<typename Types::Sum>::kValue, TypeOf<Value>::kValue));
  if (layer.output.count() == 0) return Status::kOk;

  ConvParams<Value> p = {};
  p.window = layer.window;
  p.in_channels = layer.in_channels;
  p.out_channels = layer.out_channels;
  p.groups = layer.groups;
  ConvConstants<Types> constants = {};
  constants.weights = constant_data(node, layer.weights.values);
  constants.biases = constant_data(node, layer.bias.values);
  constants.known = constants.weights != nullptr &&
                    (constants.biases != nullptr || !layer.bias.operand.present());
  if constexpr (!kIsFloat<Value>) {
    MIDGE_TRY(read_scales(node, layer, constants));
    p.per_channel = layer.weight_scales().size() > 1;
    p.input_zero = static_cast<int16_t>(layer.input.operand.zero_point());
    p.weight_zero = static_cast<int16_t>(layer.weight_zero);
    p.output_zero = static_cast<int16_t>(layer.output.zero_point());
  }
  MIDGE_TRY(clamp_for(node, layer.activation, layer.output, p.clamp));
  return emit_best_kernel<Family<Types>>(node, layer, p, constants);
}

template Status emit_conv_layer<Conv, ConvFloat32>(Node&, const ConvLayer&);
template Status emit_conv_layer<Conv, ConvInt8>(Node&, const ConvLayer&);
template Status emit_conv_layer<Conv, ConvUint8>(Node&, const ConvLayer&);
template Status emit_conv_layer<Conv, ConvInt16>(Node&, const ConvLayer&);
template Status emit_conv_layer<Depthwise, ConvFloat32>(Node&, const ConvLayer&);
template Status emit_conv_layer<Depthwise, ConvInt8>(Node&, const ConvLayer&);
template Status emit_conv_layer<Depthwise, ConvUint8>(Node&, const ConvLayer&);
template Status emit_conv_layer<Depthwise, ConvInt16>(Node&, const ConvLayer&);

}  // namespace midge
