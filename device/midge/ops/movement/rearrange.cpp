// Operators that reorder or repeat the elements of one tensor.
#include "midge/ops/movement/walk.h"

namespace midge {
namespace {

// For a walk that may visit an element many times, whose counts are unchecked until the shape is.
Status define_repeated(Node& node, const Shape& shape, const Walk& walk) {
  const Operand output = node.output(0);
  MIDGE_TRY(node.define(output, shape));
  if (output.count() == 0) return Status::kOk;
  return walk.emit_copy(node, node.input(0), walk.packed(), output);
}

Status read_block_size(Node& node, int32_t& block) {
  MIDGE_TRY(expect_mover(node, 1));
  MIDGE_TRY(node.expect_rank(node.input(0), 4));
  block = node.options().get<int32_t>(0);
  // Its square is a number of channels.
  return block > 0 && block < 1 << 15 ? Status::kOk : node.bad_option("block size", block);
}

// Both directions take [rows, a, b, run] to [rows, b, a, run], where a run is one row of a block.
Status swap_middle_axes(Node& node, const Shape& shape, int32_t a, int32_t b, int32_t run) {
  const Operand input = node.input(0);
  const int32_t run_bytes = run * bytes_per_element(input);
  Walk walk(run_bytes);
  walk.nest({input.count() / (a * b * run), a * b * run_bytes});
  walk.nest({b, run_bytes});
  walk.nest({a, b * run_bytes});
  return walk.define(node, node.output(0), shape, input);
}

// Copies `values` along the diagonal of each matrix of the output.
Status emit_diagonals(Node& node, Operand values) {
  const Operand output = node.output(0);
  if (values.count() == 0) return Status::kOk;
  const Walk matrices(output);
  const int rank = output.rank();
  Walk diagonals(bytes_per_element(output));
  for (int axis = 0; axis < rank - 2; ++axis) diagonals.nest(matrices.loop(axis));
  diagonals.nest({values.dim(-1), matrices.loop(rank - 2).stride + matrices.loop(rank - 1).stride});
  return diagonals.packed().emit_copy(node, values, diagonals, output);
}

}  // namespace

template <class>
Status prepare_transpose(Node& node) {
  MIDGE_TRY(expect_mover(node, 2));
  const Operand input = node.input(0);
  Shape order;
  MIDGE_TRY(node.read_integers(node.input(1), order));
  MIDGE_REQUIRE(order.rank() == input.rank(), node.bad_shape(node.input(1)));
  const Walk in_order(input);
  Walk walk(bytes_per_element(input));
  Shape shape;
  bool taken[kMaxRank] = {};
  for (int32_t axis : order) {
    MIDGE_TRY(resolve_axis(node, node.input(1), input.rank(), axis));
    MIDGE_REQUIRE(!taken[axis], node.bad_value(node.input(1), axis));
    taken[axis] = true;
    walk.nest(in_order.loop(axis));
    shape.append(input.dim(axis));
  }
  return walk.define(node, node.output(0), shape, input);
}

template <class>
Status prepare_reverse_v2(Node& node) {
  MIDGE_TRY(expect_mover(node, 2));
  const Operand input = node.input(0);
  Shape axes;
  MIDGE_TRY(node.read_integers(node.input(1), axes));
  Walk walk(input);
  for (int32_t axis : axes) {
    MIDGE_TRY(resolve_axis(node, node.input(1), input.rank(), axis));
    MIDGE_REQUIRE(walk.loop(axis).stride >= 0, node.bad_value(node.input(1), axis));  // Twice.
    walk.cut(axis, input.dim(axis) - 1, input.dim(axis), -1);
  }
  return walk.define(node, node.output(0), input.shape(), input);
}

template <class>
Status prepare_tile(Node& node) {
  MIDGE_TRY(expect_mover(node, 2));
  const Operand input = node.input(0);
  Shape repeats;
  MIDGE_TRY(node.read_integers(node.input(1), repeats));
  MIDGE_REQUIRE(repeats.rank() == input.rank(), node.bad_shape(node.input(1)));
  const Walk in_order(input);
  Walk walk(bytes_per_element(input));
  Shape shape;
  for (int axis = 0; axis < input.rank(); ++axis) {
    MIDGE_REQUIRE(repeats[axis] >= 0, node.bad_value(node.input(1), repeats[axis]));
    walk.nest({repeats[axis], 0});
    walk.nest(in_order.loop(axis));
    shape.append(int64_t{repeats[axis]} * input.dim(axis));
  }
  return define_repeated(node, shape, walk);
}

template <class>
Status prepare_broadcast_to(Node& node) {
  MIDGE_TRY(expect_mover(node, 2));
  const Operand input = node.input(0);
  Shape shape;
  MIDGE_TRY(node.read_integers(node.input(1), shape));
  const int added = shape.rank() - input.rank();
  MIDGE_REQUIRE(added >= 0, node.bad_shape(input));
  const Walk in_order(input);
  Walk walk(bytes_per_element(input));
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const Walk::Loop own = axis < added ? Walk::Loop{1, 0} : in_order.loop(axis - added);
    MIDGE_REQUIRE(own.count == 1 || own.count == shape[axis], node.bad_shape(input));
    walk.nest({shape[axis], own.count == 1 ? 0 : own.stride});
  }
  return define_repeated(node, shape, walk);
}

template <class>
Status prepare_space_to_depth(Node& node) {
  int32_t block = 0;
  MIDGE_TRY(read_block_size(node, block));
  const Operand input = node.input(0);
  MIDGE_REQUIRE(input.dim(1) % block == 0 && input.dim(2) % block == 0, node.bad_shape(input));
  const Shape shape = Shape::of(input.dim(0), input.dim(1) / block, input.dim(2) / block,
                                int64_t{input.dim(3)} * block * block);
  if (input.count() == 0) return node.define(node.output(0), shape);
  return swap_middle_axes(node, shape, block, shape[2], block * input.dim(3));
}

template <class>
Status prepare_depth_to_space(Node& node) {
  int32_t block = 0;
  MIDGE_TRY(read_block_size(node, block));
  const Operand input = node.input(0);
  MIDGE_REQUIRE(input.dim(3) % (block * block) == 0, node.bad_shape(input));
  const Shape shape = Shape::of(input.dim(0), int64_t{input.dim(1)} * block,
                                int64_t{input.dim(2)} * block, input.dim(3) / (block * block));
  if (input.count() == 0) return node.define(node.output(0), shape);
  return swap_middle_axes(node, shape, input.dim(2), block, input.dim(3) / block);
}

// The rest is the zero point. LiteRT writes the code 0, whatever that stands for.
template <class>
Status prepare_matrix_diag(Node& node) {
  MIDGE_TRY(expect_mover(node, 1));
  const Operand values = node.input(0);
  MIDGE_REQUIRE(values.rank() >= 1, node.bad_shape(values));
  MIDGE_TRY(node.define(node.output(0), with_axis(values, values.rank(), values.dim(-1))));
  MIDGE_TRY(emit_fill(node, node.output(0)));
  return emit_diagonals(node, values);
}

template <class>
Status prepare_matrix_set_diag(Node& node) {
  MIDGE_TRY(expect_mover(node, 2));
  const Operand input = node.input(0);
  const Operand values = node.input(1);
  MIDGE_REQUIRE(input.rank() >= 2, node.bad_shape(input));
  MIDGE_TRY(node.expect_type(input.type(), values));
  MIDGE_TRY(node.expect_rank(values, input.rank() - 1));
  MIDGE_REQUIRE(has_leading_dims(values, input, input.rank() - 2) &&
                    values.dim(-1) == lesser(input.dim(-2), input.dim(-1)),
                node.bad_shape(values));
  MIDGE_TRY(node.define(node.output(0), input.shape()));
  MIDGE_TRY(node.emit_copy(input, node.output(0)));
  return emit_diagonals(node, values);
}

}  // namespace midge

#define MIDGE_THIS_IS_rearrange 1
#include "midge/ops/common/instantiate.inc"
