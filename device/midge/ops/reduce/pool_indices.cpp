// MediaPipe's MaxPoolingWithArgmax2D and MaxUnpooling2D.
#include "midge/kernels/reduce/pool_indices.h"

#include "midge/ops/common/activation.h"
#include "midge/ops/common/mediapipe_options.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/window.h"

namespace midge {
namespace {

// The window of a pooling over images of this shape.
Status read_window(Node& node, const Shape& images, Window& w) {
  using Options = MediaPipeOptions;
  const Options options(node);
  w = {images[0], unfitted_axis(images[1], options[Options::kHeight], options[Options::kStrideY]),
       unfitted_axis(images[2], options[Options::kWidth], options[Options::kStrideX])};
  MIDGE_TRY(fit_window(node, options.padding(), w));
  const int64_t pixels = int64_t{w.y.kernel} * w.x.kernel;
  return pixels <= kMaxPoolPixels ? Status::kOk : node.bad_option("window size", pixels);
}

// MediaPipe pads as a pooling that gives exactly `pooled` values would.
Status refit(Node& node, int32_t pooled, WindowAxis& axis) {
  const int64_t reach = int64_t{pooled - 1} * axis.stride + axis.kernel;
  MIDGE_REQUIRE(reach <= kMaxBytes, node.bad_option("stride", axis.stride));
  axis.output = pooled;
  axis.padding = greater<int32_t>(static_cast<int32_t>(reach) - axis.input, 0) / 2;
  return Status::kOk;
}

}  // namespace

template <class T>
Status prepare_max_pooling_with_argmax_2d(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 2));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  const Operand places = node.output(1);
  MIDGE_TRY(node.expect_type(Type::kFloat32, input, output, places));
  MIDGE_TRY(node.expect_rank(input, 4));
  PoolParams<float> p = {};
  p.channels = input.dim(3);
  MIDGE_TRY(read_window(node, input.shape(), p.window));
  const uint8_t activation = MediaPipeOptions(node).enumerator(MediaPipeOptions::kActivation);
  MIDGE_TRY(clamp_for(node, static_cast<Activation>(activation), output, p.clamp));
  const Shape shape = Shape::of(input.dim(0), p.window.y.output, p.window.x.output, p.channels);
  MIDGE_TRY(node.define(output, shape));
  MIDGE_TRY(node.define(places, shape));
  return node.emit<MaxPoolWithPlaces>(p, input, output, places);
}

template <class T>
Status prepare_max_unpooling_2d(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand input = node.input(0);
  const Operand places = node.input(1);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(Type::kFloat32, input, places, output));
  MIDGE_TRY(node.expect_rank(input, 4));
  MIDGE_REQUIRE(places.shape() == input.shape(), node.bad_shape(places));
  const MediaPipeOptions options(node);
  const Shape shape =
      Shape::of(input.dim(0), int64_t{input.dim(1)} * options[MediaPipeOptions::kHeight],
                int64_t{input.dim(2)} * options[MediaPipeOptions::kWidth], input.dim(3));
  MIDGE_TRY(node.define(output, shape));
  MaxUnpool::Params p = {{}, input.dim(3)};
  MIDGE_TRY(read_window(node, shape, p.window));
  MIDGE_TRY(refit(node, input.dim(1), p.window.y));
  MIDGE_TRY(refit(node, input.dim(2), p.window.x));
  return node.emit<MaxUnpool>(p, input, places, output);
}

}  // namespace midge

#define MIDGE_THIS_IS_pool_indices 1
#include "midge/ops/common/instantiate.inc"
