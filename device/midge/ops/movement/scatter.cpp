// SCATTER_ND, SPARSE_TO_DENSE, ONE_HOT and the reductions over unsorted segments.
#include "midge/kernels/movement/scatter.h"

#include "midge/ops/movement/segments.h"

namespace midge {
namespace {

template <class Kernel>
Status emit_scatter(Node& node, const Coordinates& coordinates, int32_t slice_count) {
  const Operand output = node.output(0);
  // LiteRT starts from the code 0 and adds codes, which is only right for a zero point of 0.
  const int32_t zero_point = output.type() == Type::kFloat32 ? 0 : output.zero_point();
  return node.emit<Kernel>({coordinates, slice_count, output.count(), zero_point}, node.input(0),
                           node.input(1), output);
}

template <class T, class Rule>
Status lower_unsorted_segments(Node& node) {
  MIDGE_TRY(node.expect_operands(3, 3, 1));
  MIDGE_TRY(expect_indices(node, node.input(1)));
  int32_t segments = 0;
  MIDGE_TRY(read_integer(node, node.input(2), segments));
  MIDGE_REQUIRE(segments >= 0, node.bad_value(node.input(2), segments));
  return lower_segments<T, Rule>(node, segments, false);
}

}  // namespace

template <class>
Status prepare_scatter_nd(Node& node) {
  MIDGE_TRY(node.expect_operands(3, 3, 1));
  const Operand indices = node.input(0);
  const Operand updates = node.input(1);
  MIDGE_TRY(expect_indices(node, indices));
  MIDGE_TRY(expect_movable(node, updates, node.output(0)));
  Shape shape;
  MIDGE_TRY(node.read_integers(node.input(2), shape));
  MIDGE_TRY(node.define(node.output(0), shape));
  const int32_t depth = indices.dim(-1);
  MIDGE_REQUIRE(indices.rank() >= 1 && depth <= shape.rank(), node.bad_shape(indices));
  Shape expected;
  append_dims(expected, indices, 0, indices.rank() - 1);
  const Coordinates coordinates =
      coordinates_in(shape, indices, expected.product(0, expected.rank()), depth);
  append_dims(expected, node.output(0), depth);
  MIDGE_REQUIRE(updates.shape() == expected && !expected.is_too_deep(), node.bad_shape(updates));

  const int32_t slice_count = shape.product(depth, shape.rank());
  switch (updates.type()) {
    case Type::kFloat32:
      return emit_scatter<ScatterSum<float>>(node, coordinates, slice_count);
    case Type::kBool:
      return emit_scatter<ScatterSum<uint8_t, true>>(node, coordinates, slice_count);
    case Type::kInt8:
    case Type::kUint8:
      return emit_scatter<ScatterSum<uint8_t>>(node, coordinates, slice_count);
    case Type::kInt32:
      return emit_scatter<ScatterSum<int32_t>>(node, coordinates, slice_count);
    case Type::kInt64:
      return emit_scatter<ScatterSum<int64_t>>(node, coordinates, slice_count);
    default:
      return node.bad_type(updates);
  }
}

template <class>
Status prepare_sparse_to_dense(Node& node) {
  MIDGE_TRY(node.expect_operands(4, 4, 1));
  const Operand indices = node.input(0);
  const Operand values = node.input(2);
  const Operand fallback = node.input(3);
  const Operand output = node.output(0);
  MIDGE_TRY(expect_indices(node, indices));
  MIDGE_TRY(expect_movable(node, values, output));
  MIDGE_TRY(expect_element(node, fallback, output));
  Shape shape;
  MIDGE_TRY(node.read_integers(node.input(1), shape));
  MIDGE_REQUIRE(indices.rank() <= 2 && indices.dim(1) == shape.rank(), node.bad_shape(indices));
  MIDGE_REQUIRE(values.rank() == 0 || values.count() == indices.dim(0), node.bad_shape(values));
  MIDGE_TRY(node.define(output, shape));
  const uint8_t bytes = bytes_per_element(output);
  const SparseToDense::Params params = {
      coordinates_in(shape, indices, indices.dim(0), shape.rank()), output.count() * bytes, bytes,
      values.rank() == 0 ? uint8_t{0} : bytes};
  return node.emit<SparseToDense>(params, indices, values, fallback, output);
}

template <class>
Status prepare_one_hot(Node& node) {
  MIDGE_TRY(node.expect_operands(4, 4, 1));
  const Operand indices = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(expect_indices(node, indices));
  MIDGE_TRY(expect_element(node, node.input(2), output));
  MIDGE_TRY(expect_element(node, node.input(3), output));
  int32_t depth = 0;
  MIDGE_TRY(read_integer(node, node.input(1), depth));
  MIDGE_REQUIRE(depth >= 0, node.bad_value(node.input(1), depth));
  auto axis = node.options().get<int32_t>(0);
  MIDGE_TRY(resolve_axis(node, {}, indices.rank() + 1, axis));
  MIDGE_TRY(node.define(output, with_axis(indices, axis, depth)));
  const Shape dims = indices.shape();
  const OneHot::Params params = {dims.product(0, axis), depth, dims.product(axis, dims.rank()),
                                 bytes_per_element(output), bytes_per_element(indices)};
  return node.emit<OneHot>(params, indices, node.input(2), node.input(3), output);
}

template <class T>
Status prepare_unsorted_segment_sum(Node& node) {
  return lower_unsorted_segments<T, segment::Sum<T>>(node);
}

template <class T>
Status prepare_unsorted_segment_prod(Node& node) {
  return lower_unsorted_segments<T, segment::Product<T>>(node);
}

template <class T>
Status prepare_unsorted_segment_max(Node& node) {
  return lower_unsorted_segments<T, segment::Greatest<T>>(node);
}

template <class T>
Status prepare_unsorted_segment_min(Node& node) {
  return lower_unsorted_segments<T, segment::Least<T>>(node);
}

}  // namespace midge

#define MIDGE_THIS_IS_scatter 1
#include "midge/ops/common/instantiate.inc"
