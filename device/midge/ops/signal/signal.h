// What the operators of TFLM's signal library have in common.
#pragma once

#include <stdint.h>

#include "midge/loader/node.h"
#include "midge/model/flexbuffer.h"

namespace midge {

// Reads a custom option that must lie in [least, most]. A missing one counts as 0.
inline Status read_option(Node& node, const char* name, int32_t least, int32_t most,
                          int32_t& value) {
  value = CustomOptions(node.custom_options()).integer(name);
  return value >= least && value <= most ? Status::kOk : node.bad_option(name, value);
}

inline Status expect_1d(Node& node, Operand operand, Type type) {
  MIDGE_TRY(node.expect_type(type, operand));
  return node.expect_rank(operand, 1);
}

inline Status define_as(Node& node, Operand output, Type type, const Shape& shape) {
  MIDGE_TRY(node.expect_type(type, output));
  return node.define(output, shape);
}

// Checks the type of an operand whose last `axes` axes hold one signal, and counts the signals.
inline Status count_signals(Node& node, Operand operand, Type type, int axes, int32_t& count) {
  MIDGE_TRY(node.expect_type(type, operand));
  if (operand.rank() < axes) return node.expect_rank(operand, axes);
  count = operand.shape().product(0, operand.rank() - axes);
  return Status::kOk;
}

// The shape of `operand` with `dims` in place of its last `axes` axes.
template <class... Dim>
Shape with_last_axes(Operand operand, int axes, Dim... dims) {
  Shape shape;
  for (int axis = 0; axis < operand.rank() - axes; ++axis) shape.append(operand.dim(axis));
  (shape.append(dims), ...);
  return shape;
}

}  // namespace midge
