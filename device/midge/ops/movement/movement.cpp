#include "midge/ops/movement/movement.h"

#include "midge/kernels/control/bounded.h"
#include "midge/kernels/movement/fill.h"

namespace midge {

Status expect_movable(Node& node, Operand from, Operand to) {
  MIDGE_REQUIRE(bytes_per_element(from) != 0, node.bad_type(from));
  return node.expect_type(from.type(), to);
}

Status expect_mover(Node& node, int inputs) {
  MIDGE_TRY(node.expect_operands(inputs, inputs, 1));
  return expect_movable(node, node.input(0), node.output(0));
}

Status expect_element(Node& node, Operand element, Operand like) {
  MIDGE_TRY(expect_movable(node, like, element));
  return element.count() == 1 ? Status::kOk : node.bad_shape(element);
}

Status expect_indices(Node& node, Operand indices) {
  const Type type = indices.type();
  const bool known = type == Type::kInt32 || type == Type::kInt64 || type == Type::kInt16;
  return known ? Status::kOk : node.bad_type(indices);
}

Status read_integer(Node& node, Operand operand, int32_t& value) {
  MIDGE_REQUIRE(operand.count() == 1, node.bad_shape(operand));
  Shape values;
  MIDGE_TRY(node.read_integers(operand, values));
  value = values[0];
  return Status::kOk;
}

Status resolve_axis(Node& node, Operand source, int rank, int32_t& axis) {
  MIDGE_REQUIRE(axis >= -rank && axis < rank,
                source.present() ? node.bad_value(source, axis) : node.bad_option("axis", axis));
  if (axis < 0) axis += rank;
  return Status::kOk;
}

Status read_axis(Node& node, Operand source, int rank, int32_t& axis) {
  MIDGE_TRY(read_integer(node, source, axis));
  return resolve_axis(node, source, rank, axis);
}

Status read_margins(Node& node, Operand margins, int axes, Shape& before, Shape& after) {
  MIDGE_TRY(expect_indices(node, margins));
  MIDGE_REQUIRE(margins.is_constant(), node.not_constant(margins));
  MIDGE_REQUIRE(margins.count() == 2 * axes, node.bad_shape(margins));
  for (int i = 0; i < 2 * axes; ++i) {
    const int64_t size = margins.integer(i);
    MIDGE_REQUIRE(size >= 0 && size <= kMaxBytes, node.bad_value(margins, size));
    (i % 2 == 0 ? before : after).append(size);
  }
  return Status::kOk;
}

Coordinates coordinates_in(const Shape& shape, Operand indices, int32_t count, int depth) {
  Coordinates coordinates = {count, {}, static_cast<uint8_t>(depth), bytes_per_element(indices)};
  for (int axis = 0; axis < depth; ++axis) coordinates.dims[axis] = shape[axis];
  return coordinates;
}

void append_dims(Shape& shape, Operand tensor, int begin, int end) {
  for (int axis = begin; axis < lesser(end, tensor.rank()); ++axis) shape.append(tensor.dim(axis));
}

bool has_leading_dims(Operand tensor, Operand prefix, int count) {
  for (int axis = 0; axis < count; ++axis) {
    if (tensor.dim(axis) != prefix.dim(axis)) return false;
  }
  return count <= tensor.rank() && count <= prefix.rank();
}

Shape with_axis(Operand tensor, int axis, int32_t size) {
  Shape shape;
  append_dims(shape, tensor, 0, axis);
  shape.append(size);
  append_dims(shape, tensor, axis);
  return shape;
}

int32_t promised_dim(Operand output, int rank, int axis) {
  const StoredTensor stored = output.stored();
  if (stored.shape().size() != rank || stored.shape_signature()[axis] < 0) return -1;
  return greater<int32_t>(stored.shape()[axis], -1);
}

Status emit_fill(Node& node, Operand output, Operand value) {
  return node.emit<Fill>({output.memory().bytes, bytes_per_element(output), zero_pattern(output)},
                         value, output);
}

Status define_by_rows(Node& node, Operand output, const Shape& shape, Operand source) {
  node.accept_bounded();
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    MIDGE_REQUIRE(!input.is_bounded() || input.index() == source.index(),
                  node.variable_shape(input));
  }
  return source.is_bounded() ? node.define_bounded(output, shape) : node.define(output, shape);
}

Status emit_inherited_rows(Node& node, Operand output, Operand source) {
  if (!source.is_bounded()) return Status::kOk;
  return node.emit<InheritRows>({output.dim(0), bytes_after_axis(output, 0)}, source.extent(),
                                output, output.extent());
}

}  // namespace midge
