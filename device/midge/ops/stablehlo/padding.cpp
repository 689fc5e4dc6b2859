// STABLEHLO_PAD, which is how PyTorch's exporter assigns to a slice with a step.
#include "midge/ops/stablehlo/padding.h"

#include "midge/kernels/movement/fill.h"
#include "midge/ops/movement/walk.h"
#include "midge/ops/stablehlo/attributes.h"

namespace midge {

Shape Spacing::shape_of(Operand input) const {
  Shape shape;
  for (int axis = 0; axis < input.rank(); ++axis) {
    const int64_t size = input.dim(axis);
    shape.append(before[axis] + size + greater<int64_t>(size - 1, 0) * between[axis] + after[axis]);
  }
  return shape;
}

Status emit_spaced(Node& node, const Spacing& spacing, Memory to) {
  const Operand input = node.input(0);
  const uint8_t element_bytes = bytes_per_element(input);
  const Shape shape = spacing.shape_of(input);
  Walk source(input);
  Walk target(element_bytes);
  for (const int32_t size : shape) target.nest({size, 0});
  target = target.packed();
  for (int axis = 0; axis < shape.rank(); ++axis) {
    // Element i lands at before + i * step, and is kept if that is within the result.
    const int32_t before = spacing.before[axis];
    const int32_t step = spacing.between[axis] + 1;
    const int32_t first = divide_up(greater<int32_t>(-before, 0), step);
    const int32_t end = divide_up(greater<int32_t>(shape[axis] - before, 0), step);
    const int32_t count = greater<int32_t>(lesser(end, input.dim(axis)) - first, 0);
    source.cut(axis, first, count);
    target.cut(axis, before + first * step, count, step);
  }
  MIDGE_TRY(node.emit<Fill>({to.bytes, element_bytes, 0}, node.input(1), to));
  return source.emit_copy(node, input, target, to);
}

template <class>
Status prepare_stablehlo_pad(Node& node) {
  enum Option { kBefore, kAfter, kBetween };
  MIDGE_TRY(expect_mover(node, 2));
  MIDGE_TRY(expect_element(node, node.input(1), node.input(0)));
  Spacing spacing;
  MIDGE_TRY(read_axis_option(node, {kBefore, "padding", -kLongestSpan, 0}, spacing.before));
  MIDGE_TRY(read_axis_option(node, {kAfter, "padding", -kLongestSpan, 0}, spacing.after));
  MIDGE_TRY(read_axis_option(node, {kBetween, "interior padding", 0, 0}, spacing.between));
  MIDGE_TRY(node.define(node.output(0), spacing.shape_of(node.input(0))));
  return emit_spaced(node, spacing, node.output(0));
}

}  // namespace midge

#define MIDGE_THIS_IS_stablehlo_padding 1
#include "midge/ops/common/instantiate.inc"
