// Operators that change a shape and no values.
#include "midge/ops/prepare.h"

namespace midge {
namespace {

// From the second input if that is a list, and otherwise from the options.
Status read_new_shape(Node& node, Shape& shape) {
  const Operand given = node.input(1);
  if (given.rank() == 1) return node.read_integers(given, shape);
  const Vector<int32_t> dims = node.options().vector<int32_t>(0);
  // Old converters wrote a scalar as [0].
  if (dims.size() == 1 && dims[0] == 0) return Status::kOk;
  const Vector<int32_t> source = dims.empty() ? node.output(0).stored().shape() : dims;
  for (int32_t i = 0; i < source.size(); ++i) shape.append(source[i]);
  return Status::kOk;
}

}  // namespace

Status prepare_reshape(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 2, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(input.type(), output));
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
  return node.define_view(output, shape, input);
}

}  // namespace midge
