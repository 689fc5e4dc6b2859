// CONV_3D and CONV_3D_TRANSPOSE.
#include "midge/kernels/conv/conv3d.h"

#include "midge/ops/common/activation.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/window.h"
#include "midge/ops/conv/transposed_shape.h"

namespace midge {
namespace {

// The strides and the dilations are each in the order depth, width, height.
enum Option { kPadding, kStrides, kActivation = 4, kDilations };

// Leaves the axes unfitted and the output undefined.
Status read_params(Node& node, Operand input, Operand bias, bool transposed, Conv3dParams& p) {
  const Operand weights = node.input(1);
  MIDGE_TRY(node.expect_type(Type::kFloat32, input, weights, bias, node.output(0)));
  MIDGE_TRY(node.expect_rank(input, 5));
  MIDGE_TRY(node.expect_rank(weights, 5));
  p.batches = input.dim(0);
  p.in_channels = weights.dim(transposed ? 4 : 3);
  p.out_channels = weights.dim(transposed ? 3 : 4);
  MIDGE_REQUIRE(weights.count() > 0, node.bad_shape(weights));
  MIDGE_REQUIRE(input.dim(4) == p.in_channels, node.bad_shape(input));
  MIDGE_REQUIRE(!bias.present() || bias.count() == p.out_channels, node.bad_shape(bias));
  const Table options = node.options();
  for (int axis = 0; axis < 3; ++axis) {
    const int field = (3 - axis) % 3;
    p.axes[axis] = unfitted_axis(input.dim(axis + 1), weights.dim(axis),
                                 options.get<int32_t>(kStrides + field),
                                 options.get<int32_t>(kDilations + field, 1));
  }
  return clamp_for(node, options.get<Activation>(kActivation), node.output(0), p.clamp);
}

}  // namespace

template <class T>
Status prepare_conv_3d(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 3, 1));
  Conv3dParams p = {};
  MIDGE_TRY(read_params(node, node.input(0), node.input(2), false, p));
  Shape shape = Shape::of(p.batches);
  for (WindowAxis& axis : p.axes) {
    MIDGE_TRY(fit_window(node, node.options().get<Padding>(kPadding), axis));
    shape.append(axis.output);
  }
  shape.append(p.out_channels);
  MIDGE_TRY(node.define(node.output(0), shape));
  return node.emit<Conv3d<false>>(p, node.input(0), node.input(1), node.input(2), node.output(0));
}

template <class T>
Status prepare_conv_3d_transpose(Node& node) {
  MIDGE_TRY(node.expect_operands(3, 4, 1));
  const Operand output = node.output(0);
  Conv3dParams p = {};
  MIDGE_TRY(read_params(node, node.input(2), node.input(3), true, p));
  MIDGE_TRY(define_transposed_output(node, p.out_channels));
  const auto padding = node.options().get<Padding>(kPadding);
  for (int axis = 0; axis < 3; ++axis) {
    MIDGE_TRY(fit_transposed_window(node, padding, output.dim(axis + 1), p.axes[axis]));
  }
  return node.emit<Conv3d<true>>(p, node.input(2), node.input(1), node.input(3), output);
}

}  // namespace midge

#define MIDGE_THIS_IS_conv3d 1
#include "midge/ops/common/instantiate.inc"
