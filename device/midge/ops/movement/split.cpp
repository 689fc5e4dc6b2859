// SPLIT, SPLIT_V and UNPACK.
#include "midge/ops/movement/walk.h"

namespace midge {
namespace {

// Defines an output as the part of `input` at [start, start + count) along an axis.
Status define_part(Node& node, int index, Operand input, int axis, int32_t start, int32_t count,
                   bool keeps_axis) {
  const Operand output = node.output(index);
  MIDGE_TRY(expect_movable(node, input, output));
  Shape shape;
  append_dims(shape, input, 0, axis);
  if (keeps_axis) shape.append(count);
  append_dims(shape, input, axis + 1);
  Walk walk(input);
  walk.cut(axis, start, count);
  return walk.define(node, output, shape, input, true);
}

}  // namespace

template <class>
Status prepare_split(Node& node) {
  const int parts = greater(node.output_count(), 1);
  MIDGE_TRY(node.expect_operands(2, 2, parts));
  const Operand input = node.input(1);
  int32_t axis = 0;
  MIDGE_TRY(read_axis(node, node.input(0), input.rank(), axis));
  MIDGE_REQUIRE(input.dim(axis) % parts == 0, node.bad_shape(input));
  const int32_t count = input.dim(axis) / parts;
  for (int i = 0; i < parts; ++i)
    MIDGE_TRY(define_part(node, i, input, axis, i * count, count, true));
  return Status::kOk;
}

template <class>
Status prepare_split_v(Node& node) {
  const Operand input = node.input(0);
  const Operand sizes = node.input(1);
  const int parts = sizes.count();
  MIDGE_TRY(node.expect_operands(3, 3, parts));
  MIDGE_TRY(expect_indices(node, sizes));
  MIDGE_REQUIRE(sizes.is_constant(), node.not_constant(sizes));
  int32_t axis = 0;
  MIDGE_TRY(read_axis(node, node.input(2), input.rank(), axis));

  // One size may be -1, for what the others leave.
  int open_part = -1;
  int32_t rest = input.dim(axis);
  for (int i = 0; i < parts; ++i) {
    const int64_t size = sizes.integer(i);
    if (size == -1 && open_part < 0) {
      open_part = i;
    } else {
      MIDGE_REQUIRE(size >= 0 && size <= rest, node.bad_value(sizes, size));
      rest -= static_cast<int32_t>(size);
    }
  }
  MIDGE_REQUIRE(rest == 0 || open_part >= 0, node.bad_shape(input));
  int32_t start = 0;
  for (int i = 0; i < parts; ++i) {
    const int32_t count = i == open_part ? rest : static_cast<int32_t>(sizes.integer(i));
    MIDGE_TRY(define_part(node, i, input, axis, start, count, true));
    start += count;
  }
  return Status::kOk;
}

template <class>
Status prepare_unpack(Node& node) {
  constexpr int kAxis = 1;
  MIDGE_TRY(node.expect_operands(1, 1, node.output_count()));
  const Operand input = node.input(0);
  auto axis = node.options().get<int32_t>(kAxis);
  MIDGE_TRY(resolve_axis(node, {}, input.rank(), axis));
  MIDGE_REQUIRE(input.dim(axis) == node.output_count(), node.bad_shape(input));
  for (int i = 0; i < node.output_count(); ++i)
    MIDGE_TRY(define_part(node, i, input, axis, i, 1, false));
  return Status::kOk;
}

}  // namespace midge

#define MIDGE_THIS_IS_split 1
#include "midge/ops/common/instantiate.inc"
