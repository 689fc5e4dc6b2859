#include "midge/ops/elementwise/broadcast.h"

namespace midge {
namespace {

// Adds an outer axis. Bit i of `repeating` is set if input i has one element along it.
void add_axis(Broadcast& broadcast, int32_t size, uint32_t repeating, bool like_the_last) {
  if (like_the_last) {
    broadcast.sizes[broadcast.rank - 1] *= size;
    return;
  }
  for (int input = 0; input < Broadcast::kMaxInputs; ++input) {
    broadcast.repeats[input] |= (repeating >> input & 1) << broadcast.rank;
  }
  broadcast.sizes[broadcast.rank++] = size;
}

Status broadcast_shape(Node& node, Shape& shape) {
  for (int i = 0; i < node.input_count(); ++i) {
    while (shape.rank() < node.input(i).rank()) shape.append(1);
  }
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const int32_t size = input.dim(axis - shape.rank());
      if (shape[axis] == 1) shape[axis] = size;
      MIDGE_REQUIRE(size == 1 || size == shape[axis], node.bad_shape(input));
    }
  }
  return Status::kOk;
}

}  // namespace

Status define_broadcast(Node& node, Broadcast& broadcast) {
  Shape shape;
  MIDGE_TRY(broadcast_shape(node, shape));
  MIDGE_TRY(node.define(node.output(0), shape));
  const int32_t count = node.output(0).count();
  broadcast = {{count}, 1, {}};
  if (count <= 1) return Status::kOk;

  broadcast.rank = 0;
  uint32_t last = UINT32_MAX;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    if (shape[axis] == 1) continue;
    uint32_t repeating = 0;
    for (int i = 0; i < node.input_count(); ++i) {
      if (node.input(i).dim(axis - shape.rank()) == 1) repeating |= 1U << i;
    }
    add_axis(broadcast, shape[axis], repeating, repeating == last);
    last = repeating;
  }
  return Status::kOk;
}

Status read_binary(Node& node, Type a, Type b, Type output, BinaryOperands& operands) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  operands.a = node.input(0);
  operands.b = node.input(1);
  operands.output = node.output(0);
  MIDGE_TRY(node.expect_type(a, operands.a));
  MIDGE_TRY(node.expect_type(b, operands.b));
  MIDGE_TRY(node.expect_type(output, operands.output));
  return define_broadcast(node, operands.shape);
}

}  // namespace midge
