// CONV_2D and DEPTHWISE_CONV_2D.
#include "midge/ops/common/window.h"
#include "midge/ops/conv/conv_layer.h"
#include "midge/ops/conv/hybrid_layer.h"
#include "midge/ops/conv/mat_vec_layer.h"

namespace midge {
namespace {

// The two convolutions have the same options, but for a depth multiplier after the strides. That
// one is left unread: the shapes say the same, and old converters wrote it wrong.
enum Option { kPadding, kStrideX, kStrideY, kActivation, kDilationX, kDilationY, kSumType };

Status read_window(Node& node, int skipped, Window& w) {
  const Operand input = node.input(0);
  const Operand weights = node.input(1);
  const Table options = node.options();
  const auto axis = [&](int dim, int stride, int dilation) {
    return unfitted_axis(input.dim(dim), weights.dim(dim), options.get<int32_t>(stride),
                         options.get<int32_t>(dilation + skipped, 1));
  };
  w = {input.dim(0), axis(1, kStrideY, kDilationY), axis(2, kStrideX, kDilationX)};
  return fit_window(node, options.get<Padding>(kPadding), w);
}

Status read_convolution(Node& node, bool depthwise, ConvLayer& layer) {
  MIDGE_TRY(node.expect_operands(2, 3, 1));
  const Operand input = node.input(0);
  const Operand weights = node.input(1);
  MIDGE_TRY(node.expect_rank(input, 4));
  MIDGE_TRY(node.expect_rank(weights, 4));
  MIDGE_REQUIRE(weights.count() > 0, node.bad_shape(weights));
  layer.input = input;
  layer.weights = weights;
  layer.bias = node.input(2);
  layer.output = node.output(0);

  layer.in_channels = input.dim(3);
  layer.channel_axis = depthwise ? 3 : 0;
  layer.out_channels = weights.dim(layer.channel_axis);
  layer.groups = depthwise ? layer.in_channels : layer.in_channels / weights.dim(3);
  MIDGE_REQUIRE(depthwise ? weights.dim(0) == 1 : layer.in_channels % weights.dim(3) == 0,
                node.bad_shape(input));
  MIDGE_REQUIRE(layer.groups > 0 && layer.out_channels % layer.groups == 0, node.bad_shape(input));

  const int skipped = depthwise ? 1 : 0;
  layer.activation = node.options().get<Activation>(kActivation + skipped);
  Window& w = layer.window;
  MIDGE_TRY(read_window(node, skipped, w));
  layer.rows = w.batches;
  // Both peers take signed weights as symmetric, whatever the file says.
  if (input.type() == Type::kUint8) MIDGE_TRY(read_weight_zero(node, layer));
  return node.define(layer.output,
                     Shape::of(w.batches, w.y.output, w.x.output, layer.out_channels));
}

bool has_unequal_scales(const WeightedLayer& layer) {
  const Vector<float> scales = layer.weights.scales;
  for (int32_t i = 1; i < scales.size(); ++i) {
    if (scales[i] != scales[0]) return true;
  }
  return false;
}

template <class T>
Status emit_conv(Node& node, ConvLayer& layer) {
  return emit_conv_layer<Conv, TypesFor<T>>(node, layer);
}

template <>
Status emit_conv<int16_t>(Node& node, ConvLayer& layer) {
  MIDGE_TRY(widen_bias(node, node.options().get<Type>(kSumType), layer));
  return layer.narrow_sums
             ? emit_mat_vec_layer<MatVec<ConvInt16>, FinisherFor<ConvInt16>>(node, layer)
             : emit_conv_layer<Conv, ConvInt16>(node, layer);
}

template <>
Status emit_conv<scheme::int4>(Node& node, ConvLayer& layer) {
  // The tuned kernels need whole bytes, which is worth RAM only while the images take as much.
  const bool small =
      layer.weights.operand.count() <= layer.input.operand.count() + layer.output.count();
  if (layer.input.type == Type::kInt8 && !small) {
    return emit_mat_vec_layer<PackedMatVec<ConvInt8, 4>, FinisherFor<ConvInt8>>(node, layer);
  }
  MIDGE_TRY(widen_weights(node, layer));
  return layer.input.type == Type::kInt16 ? emit_conv<int16_t>(node, layer)
                                          : emit_conv<int8_t>(node, layer);
}

template <>
Status emit_conv<scheme::hybrid>(Node& node, ConvLayer& layer) {
  // No option says how the input is quantised. This is LiteRT's rule.
  layer.asymmetric = layer.groups > 1 || has_unequal_scales(layer);
  return layer.weights.type == Type::kInt4
             ? emit_mat_vec_layer<PackedMatVec<ConvInt8, 4>, HybridFinisher>(node, layer)
             : emit_hybrid_layer<MatVec<ConvInt8>>(node, layer);
}

template <class T>
Status emit_depthwise(Node& node, ConvLayer& layer) {
  if constexpr (kIsSame<T, int16_t>) MIDGE_TRY(widen_bias(node, Type::kInt64, layer));
  return emit_conv_layer<Depthwise, TypesFor<T>>(node, layer);
}

// Depthwise weights are few, so int4 ones are always widened.
template <>
Status emit_depthwise<scheme::int4>(Node& node, ConvLayer& layer) {
  MIDGE_TRY(widen_weights(node, layer));
  return layer.input.type == Type::kInt16 ? emit_depthwise<int16_t>(node, layer)
                                          : emit_depthwise<int8_t>(node, layer);
}

template <>
Status emit_depthwise<scheme::hybrid>(Node& node, ConvLayer& layer) {
  MIDGE_TRY(widen_weights(node, layer));
  layer.asymmetric = true;
  return emit_hybrid_layer<DepthwiseFilters>(node, layer);
}

}  // namespace

template <class T>
Status prepare_conv_2d(Node& node) {
  ConvLayer layer;
  MIDGE_TRY(read_convolution(node, false, layer));
  return emit_conv<T>(node, layer);
}

template <class T>
Status prepare_depthwise_conv_2d(Node& node) {
  ConvLayer layer;
  MIDGE_TRY(read_convolution(node, true, layer));
  return emit_depthwise<T>(node, layer);
}

}  // namespace midge

#define MIDGE_THIS_IS_conv 1
#include "midge/ops/common/instantiate.inc"
