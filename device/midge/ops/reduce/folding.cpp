#include "midge/ops/reduce/folding.h"

namespace midge {

Status read_folded_axes(Node& node, int rank, uint32_t& folded) {
  const Operand axes = node.input(1);
  MIDGE_REQUIRE(axes.type() == Type::kInt32 || axes.type() == Type::kInt64, node.bad_type(axes));
  MIDGE_REQUIRE(axes.is_constant(), node.not_constant(axes));
  for (int32_t i = 0; rank > 0 && i < axes.count(); ++i) {
    const int64_t axis = axes.integer(i);
    MIDGE_REQUIRE(axis >= -rank && axis < rank, node.bad_value(axes, axis));
    folded |= 1U << (axis < 0 ? axis + rank : axis);
  }
  return Status::kOk;
}

Status read_folding(Node& node, bool keep_dims, Folding& f) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  f.input = node.input(0);
  f.output = node.output(0);
  const Shape dims = f.input.shape();
  uint32_t folded = 0;
  MIDGE_TRY(read_folded_axes(node, dims.rank(), folded));

  Shape result;
  f.terms = 1;
  for (int axis = 0; axis < dims.rank(); ++axis) {
    const bool is_folded = (folded >> axis & 1) != 0;
    if (is_folded) f.terms *= dims[axis];
    if (!is_folded || keep_dims) result.append(is_folded ? 1 : dims[axis]);
  }
  for (int32_t& size : f.shape.sizes) size = 1;
  uint32_t merged = 0;
  for (int axis = dims.rank() - 1; axis >= 0; --axis) {
    if (dims[axis] != 1 && (folded >> axis & 1) != merged % 2) ++merged;
    f.shape.sizes[merged] *= dims[axis];
  }
  return node.define(f.output, result);
}

Status read_reducer(Node& node, Folding& f) {
  MIDGE_TRY(read_folding(node, node.options().flag(0), f));
  return node.expect_type(f.input.type(), f.output);
}

}  // namespace midge
