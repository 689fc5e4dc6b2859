// Operators that put padding around or between a tensor's elements.
#include "midge/kernels/movement/pad.h"

#include <string.h>

#include "midge/kernels/movement/mirror_pad.h"
#include "midge/ops/movement/walk.h"

namespace midge {
namespace {

// Reads the margins of the first input from the second, and defines the output.
Status define_padded(Node& node, Shape& before, Shape& after) {
  const Operand input = node.input(0);
  MIDGE_TRY(expect_movable(node, input, node.output(0)));
  MIDGE_TRY(read_margins(node, node.input(1), input.rank(), before, after));
  Shape shape;
  for (int axis = 0; axis < input.rank(); ++axis) {
    shape.append(int64_t{before[axis]} + input.dim(axis) + after[axis]);
  }
  return node.define(node.output(0), shape);
}

template <class Params>
Params describe(Operand input, const Shape& before, const Shape& after) {
  Params params = {};
  params.rank = static_cast<uint8_t>(input.rank());
  params.element_bytes = bytes_per_element(input);
  for (int axis = 0; axis < input.rank(); ++axis) {
    params.axes[axis] = {input.dim(axis), before[axis], after[axis]};
  }
  return params;
}

template <int kAxes>
Status emit_mirror_pad(Node& node, const Shape& before, const Shape& after, uint8_t skipped) {
  auto params = describe<typename MirrorPad<kAxes>::Params>(node.input(0), before, after);
  params.skipped = skipped;
  return node.emit<MirrorPad<kAxes>>(params, node.input(0), node.output(0));
}

template <class Kernel>
Status emit_pad(Node& node, const Shape& before, const Shape& after) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  Operand value = node.input(2);
  auto params = describe<typename Kernel::Params>(input, before, after);
  const uint32_t zero = zero_pattern(output);
  if (params.element_bytes <= sizeof(params.value) && (!value.present() || value.is_constant())) {
    memcpy(&params.value, value.present() ? value.data() : &zero, params.element_bytes);
    value = {};
  }
  return node.emit<Kernel>(params, input, value, output);
}

}  // namespace

template <class>
Status prepare_pad(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 3, 1));
  MIDGE_TRY(expect_element(node, node.input(2), node.input(0)));
  Shape before;
  Shape after;
  MIDGE_TRY(define_padded(node, before, after));
  return before.rank() <= 4 ? emit_pad<Pad>(node, before, after)
                            : emit_pad<PadUpTo<kMaxRank>>(node, before, after);
}

template <class>
Status prepare_padv2(Node& node) {
  return prepare_pad(node);
}

template <class>
Status prepare_mirror_pad(Node& node) {
  enum Mode : uint8_t { kReflect, kSymmetric };
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand input = node.input(0);
  const auto mode = node.options().get<uint8_t>(0);
  MIDGE_REQUIRE(mode <= kSymmetric, node.bad_option("mode", mode));
  const uint8_t skipped = mode == kReflect ? 1 : 0;
  Shape before;
  Shape after;
  MIDGE_TRY(define_padded(node, before, after));
  for (int axis = 0; axis < input.rank(); ++axis) {
    const int32_t margin = greater(before[axis], after[axis]);
    MIDGE_REQUIRE(margin == 0 || margin <= input.dim(axis) - skipped,
                  node.bad_value(node.input(1), margin));
  }
  if (node.output(0).count() == 0) return Status::kOk;
  return input.rank() <= 4 ? emit_mirror_pad<4>(node, before, after, skipped)
                           : emit_mirror_pad<kMaxRank>(node, before, after, skipped);
}

template <class>
Status prepare_dilate(Node& node) {
  MIDGE_TRY(expect_mover(node, 3));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(expect_element(node, node.input(2), input));
  Shape steps;
  MIDGE_TRY(node.read_integers(node.input(1), steps));
  MIDGE_REQUIRE(steps.rank() == input.rank(), node.bad_shape(node.input(1)));
  Shape shape;
  for (int axis = 0; axis < input.rank(); ++axis) {
    MIDGE_REQUIRE(steps[axis] >= 1, node.bad_value(node.input(1), steps[axis]));
    shape.append(greater<int64_t>(int64_t{input.dim(axis) - 1} * steps[axis] + 1, 0));
  }
  MIDGE_TRY(node.define(output, shape));
  MIDGE_TRY(emit_fill(node, output, node.input(2)));
  Walk target(output);
  for (int axis = 0; axis < input.rank(); ++axis) target.cut(axis, 0, input.dim(axis), steps[axis]);
  return Walk(input).emit_copy(node, input, target, output);
}

}  // namespace midge

#define MIDGE_THIS_IS_pad 1
#include "midge/ops/common/instantiate.inc"
