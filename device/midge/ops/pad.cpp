// Operators that put padding around or between a tensor's elements.
#include "midge/kernels/pad.h"

#include <string.h>

#include "midge/loader/graph.h"
#include "midge/ops/walk.h"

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

template <class Kernel>
Status emit_pad(Node& node, const Shape& before, const Shape& after) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  Operand value = node.input(2);
  typename Kernel::Params params = {
      {}, 0, static_cast<uint8_t>(input.rank()), bytes_per_element(input)};
  for (int axis = 0; axis < input.rank(); ++axis) {
    params.axes[axis] = {input.dim(axis), before[axis], after[axis]};
  }
  const uint32_t zero = zero_pattern(output);
  if (params.element_bytes <= sizeof(params.value) && (!value.present() || value.is_constant())) {
    memcpy(&params.value, value.present() ? value.data() : &zero, params.element_bytes);
    value = {};
  }
  return node.emit<Kernel>(params, input, value, output);
}

}  // namespace

Status prepare_pad(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 3, 1));
  MIDGE_TRY(expect_element(node, node.input(2), node.input(0)));
  Shape before;
  Shape after;
  MIDGE_TRY(define_padded(node, before, after));
  return before.rank() <= 4 ? emit_pad<Pad>(node, before, after)
                            : emit_pad<PadUpTo<kMaxRank>>(node, before, after);
}

Status prepare_padv2(Node& node) { return prepare_pad(node); }

// The input goes to the middle. Then each axis, from the innermost, mirrors what is there so far.
Status prepare_mirror_pad(Node& node) {
  enum Mode : uint8_t { kReflect, kSymmetric };
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  const auto mode = node.options().get<uint8_t>(0);
  MIDGE_REQUIRE(mode <= kSymmetric, node.bad_option("mode", mode));
  const int32_t skipped = mode == kReflect ? 1 : 0;  // The edge itself.
  Shape before;
  Shape after;
  MIDGE_TRY(define_padded(node, before, after));
  for (int axis = 0; axis < input.rank(); ++axis) {
    const int32_t margin = greater(before[axis], after[axis]);
    MIDGE_REQUIRE(margin == 0 || margin <= input.dim(axis) - skipped,
                  node.bad_value(node.input(1), margin));
  }

  const auto middle_before = [&](int end) {
    Walk walk(output);
    for (int axis = 0; axis < end; ++axis) walk.cut(axis, before[axis], input.dim(axis));
    return walk;
  };
  const auto mirror = [&](int axis, int32_t last_read, int32_t first_written, int32_t count) {
    Walk from = middle_before(axis);
    Walk to = from;
    from.cut(axis, last_read, count, -1);
    to.cut(axis, first_written, count);
    return from.emit_copy(node, output, to, output);
  };
  MIDGE_TRY(Walk(input).emit_copy(node, input, middle_before(input.rank()), output));
  for (int axis = input.rank() - 1; axis >= 0; --axis) {
    const int32_t end = before[axis] + input.dim(axis);
    MIDGE_TRY(mirror(axis, 2 * before[axis] - 1 + skipped, 0, before[axis]));
    MIDGE_TRY(mirror(axis, end - 1 - skipped, end, after[axis]));
  }
  return Status::kOk;
}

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
