#include "midge/ops/conv_layer.h"

#include "midge/loader/loader.h"
#include "midge/ops/conv_choice.h"

namespace midge {
namespace {

template <class Portable, class Types>
const ConvVariant<Types>& best_kernel(const Node& node, const typename Portable::Params& p,
                                      const ConvConstants<Types>& constants) {
  if constexpr (kIsSame<Portable, Conv<ConvInt8>>) {
    if (p.weight_zero != 0) return kConvVariant<AsymmetricConv, Types>;
  }
  const IsaSet isas = node.loader().request().defer_tuning ? IsaSet() : node.isas();
  return choose_conv_kernel<Portable>(isas, node.may_pack_weights(), p, constants);
}

template <class Types>
Status emit_kernel(Node& node, const ConvLayer& layer, const ConvVariant<Types>& variant,
                   const ConvParams<typename Types::Value>& p,
                   const ConvConstants<Types>& constants) {
  const Memory table = node.table<uint8_t>(
      variant.table_bytes(p), [&](uint8_t* bytes) { variant.pack(p, constants, bytes); });
  const int64_t scratch_bytes = variant.scratch_bytes(p);
  Memory operands[] = {layer.input.values,
                       variant.packs_weights ? Memory() : layer.weights.values,
                       variant.packs_weights ? Memory() : layer.bias.values,
                       table,
                       layer.output,
                       scratch_bytes > 0 ? node.scratch(scratch_bytes) : Memory()};
  return node.emit_erased(*variant.kernel, &p, operands);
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
  return emit_kernel(node, layer, best_kernel<Family<Types>>(node, p, constants), p, constants);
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
