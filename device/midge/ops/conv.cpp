// CONV_2D, DEPTHWISE_CONV_2D and FULLY_CONNECTED.
#include "midge/ops/conv_layer.h"
#include "midge/ops/window.h"

namespace midge {
namespace {

template <class T>
using TypesFor = Conditional<kIsFloat<T>, ConvFloat32,
                             Conditional<kIsSame<T, int16_t>, ConvInt16, ConvTypes<T, T, int32_t>>>;

Status read_operands(Node& node, ConvLayer& layer) {
  MIDGE_TRY(node.expect_operands(2, 3, 1));
  layer.input = node.input(0);
  layer.weights = node.input(1);
  layer.bias = node.input(2);
  layer.output = node.output(0);
  MIDGE_REQUIRE(layer.weights.count() > 0, node.bad_shape(layer.weights));
  return Status::kOk;
}

// The two convolutions have the same options, but for a depth multiplier after the strides. That
// one is left unread: the shapes say the same, and old converters wrote it wrong.
Status read_convolution(Node& node, bool depthwise, ConvLayer& layer) {
  MIDGE_TRY(read_operands(node, layer));
  const Operand input = layer.input;
  const Operand weights = layer.weights;
  MIDGE_TRY(node.expect_rank(input, 4));
  MIDGE_TRY(node.expect_rank(weights, 4));

  layer.in_channels = input.dim(3);
  layer.out_channels = weights.dim(depthwise ? 3 : 0);
  layer.groups = depthwise ? layer.in_channels : layer.in_channels / weights.dim(3);
  MIDGE_REQUIRE(depthwise ? weights.dim(0) == 1 : layer.in_channels % weights.dim(3) == 0,
                node.bad_shape(input));
  MIDGE_REQUIRE(layer.groups > 0 && layer.out_channels % layer.groups == 0, node.bad_shape(input));

  const Table options = node.options();
  const int later = depthwise ? 4 : 3;
  layer.activation = options.get<Activation>(later);
  Window& w = layer.window;
  w.batches = input.dim(0);
  w.x = {input.dim(2),
         0,
         weights.dim(2),
         options.get<int32_t>(1),
         options.get<int32_t>(later + 1, 1),
         0};
  w.y = {input.dim(1),
         0,
         weights.dim(1),
         options.get<int32_t>(2),
         options.get<int32_t>(later + 2, 1),
         0};
  MIDGE_TRY(fit_window(node, options.get<Padding>(0), w.x));
  MIDGE_TRY(fit_window(node, options.get<Padding>(0), w.y));
  layer.float_scale_product = input.type() == Type::kUint8;
  return node.define(layer.output,
                     Shape::of(w.batches, w.y.output, w.x.output, layer.out_channels));
}

Status read_dense(Node& node, ConvLayer& layer) {
  enum Option { kActivation, kWeightsFormat, kKeepDims };
  MIDGE_TRY(read_operands(node, layer));
  MIDGE_TRY(node.expect_rank(layer.weights, 2));
  const Table options = node.options();
  const auto format = options.get<uint8_t>(kWeightsFormat);
  MIDGE_REQUIRE(format == 0, node.bad_option("weights format", format));

  layer.in_channels = layer.weights.dim(1);
  layer.out_channels = layer.weights.dim(0);
  layer.groups = 1;
  layer.activation = options.get<Activation>(kActivation);
  layer.float_scale_product = true;
  MIDGE_REQUIRE(layer.input.count() % layer.in_channels == 0, node.bad_shape(layer.input));
  const int32_t rows = layer.input.count() / layer.in_channels;
  layer.window = {1, {rows, rows, 1, 1, 1, 0}, {1, 1, 1, 1, 1, 0}};

  if (!options.flag(kKeepDims))
    return node.define(layer.output, Shape::of(rows, layer.out_channels));
  Shape shape = layer.input.shape();
  MIDGE_REQUIRE(shape.rank() > 0 && layer.input.dim(-1) == layer.in_channels,
                node.bad_shape(layer.input));
  shape[shape.rank() - 1] = layer.out_channels;
  return node.define(layer.output, shape);
}

}  // namespace

template <class T>
Status prepare_conv_2d(Node& node) {
  ConvLayer layer = {};
  MIDGE_TRY(read_convolution(node, false, layer));
  return emit_conv_layer<Conv, TypesFor<T>>(node, layer);
}
MIDGE_INSTANTIATE(conv_2d, float32, int8, uint8, int16)

template <class T>
Status prepare_depthwise_conv_2d(Node& node) {
  ConvLayer layer = {};
  MIDGE_TRY(read_convolution(node, true, layer));
  return emit_conv_layer<Depthwise, TypesFor<T>>(node, layer);
}
MIDGE_INSTANTIATE(depthwise_conv_2d, float32, int8, uint8, int16)

template <class T>
Status prepare_fully_connected(Node& node) {
  ConvLayer layer = {};
  MIDGE_TRY(read_dense(node, layer));
  return emit_conv_layer<Conv, TypesFor<T>>(node, layer);
}
MIDGE_INSTANTIATE(fully_connected, float32, int8, uint8, int16)

}  // namespace midge
