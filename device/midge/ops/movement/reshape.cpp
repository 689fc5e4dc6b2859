// Operators that change a shape and no values.
#include "midge/kernels/movement/shape.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

// Plans for the shape in the file, as TFLM does, but checks it at run time.
Status promise_shape(Node& node, Operand given, Shape& shape) {
  MIDGE_TRY(expect_indices(node, given));
  const int rank = given.count();
  MIDGE_REQUIRE(rank <= kMaxRank, node.bad_shape(given));
  ExpectShape::Params params = {{}, static_cast<uint8_t>(rank), bytes_per_element(given)};
  for (int axis = 0; axis < rank; ++axis) {
    params.dims[axis] = promised_dim(node.output(0), rank, axis);
    MIDGE_REQUIRE(params.dims[axis] >= 0, node.not_constant(given));
    shape.append(params.dims[axis]);
  }
  return node.emit<ExpectShape>(params, given);
}

// From the second input if that is a list, and otherwise from the options.
Status read_new_shape(Node& node, Shape& shape) {
  const Operand given = node.input(1);
  if (given.rank() == 1) {
    return given.is_constant() ? node.read_integers(given, shape)
                               : promise_shape(node, given, shape);
  }
  const Vector<int32_t> dims = node.options().vector<int32_t>(0);
  // Old converters wrote a scalar as [0].
  if (dims.size() == 1 && dims[0] == 0) return Status::kOk;
  const Vector<int32_t> source = dims.empty() ? node.output(0).stored().shape() : dims;
  for (int32_t i = 0; i < source.size(); ++i) shape.append(source[i]);
  return Status::kOk;
}

// A bounded input can pass if its rows are still the output's.
Status define_reshaped(Node& node, const Shape& shape, bool keeps_rows) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(input.type(), output));
  if (keeps_rows) node.accept_bounded();
  return node.define_view(output, shape, input);
}

}  // namespace

template <class>
Status prepare_reshape(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 2, 1));
  const Operand input = node.input(0);
  Shape shape;
  MIDGE_TRY(read_new_shape(node, shape));

  int open_axis = -1;
  int64_t known = 1;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == -1 && open_axis < 0) {
      open_axis = axis;
    } else {
      MIDGE_REQUIRE(shape[axis] >= 0, node.bad_value(node.input(1), shape[axis]));
      known = lesser<int64_t>(known * shape[axis], INT32_MAX);
    }
  }
  if (open_axis >= 0) {
    shape[open_axis] = known > 0 ? input.count() / static_cast<int32_t>(known) : 0;
    known *= shape[open_axis];
  }
  MIDGE_REQUIRE(known == input.count(), node.bad_shape(input));
  return define_reshaped(node, shape, open_axis == 0 && shape[0] == input.dim(0));
}

template <class>
Status prepare_squeeze(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Vector<int32_t> axes = node.options().vector<int32_t>(0);
  bool listed[kMaxRank] = {};
  for (int32_t i = 0; i < axes.size(); ++i) {
    int32_t axis = axes[i];
    MIDGE_TRY(resolve_axis(node, {}, input.rank(), axis));
    MIDGE_REQUIRE(input.dim(axis) == 1, node.bad_shape(input));
    listed[axis] = true;
  }
  Shape shape;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (axes.empty() ? input.dim(axis) != 1 : !listed[axis]) shape.append(input.dim(axis));
  }
  return define_reshaped(node, shape, !axes.empty() && !listed[0]);
}

template <class>
Status prepare_expand_dims(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand input = node.input(0);
  int32_t axis = 0;
  MIDGE_TRY(read_axis(node, node.input(1), input.rank() + 1, axis));
  return define_reshaped(node, with_axis(input, axis, 1), axis != 0);
}

// A copy, usually onto itself. A view could end up where one of the two types is not aligned.
template <class>
Status prepare_bitcast(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  const int from = bytes_per_element(input);
  const int to = bytes_per_element(output);
  MIDGE_REQUIRE(from != 0, node.bad_type(input));
  MIDGE_REQUIRE(to != 0, node.bad_type(output));
  MIDGE_REQUIRE(from >= to || input.dim(-1) == to / from, node.bad_shape(input));
  Shape shape;
  append_dims(shape, input, 0, input.rank() - (from < to ? 1 : 0));
  if (from > to) shape.append(from / to);
  MIDGE_TRY(node.define(output, shape));
  return node.emit_copy(input, output);
}

}  // namespace midge

#define MIDGE_THIS_IS_reshape 1
#include "midge/ops/common/instantiate.inc"
