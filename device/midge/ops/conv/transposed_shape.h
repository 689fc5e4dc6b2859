#pragma once

#include "midge/loader/graph.h"
#include "midge/loader/node.h"

namespace midge {

// Defines the output of a transposed convolution from its first input, which lists the sizes. If
// they are not known at load, the file's shape stands in for them, as it does in TFLM.
inline Status define_transposed_output(Node& node, int32_t channels) {
  const Operand sizes = node.input(0);
  const Operand input = node.input(2);
  Shape shape;
  MIDGE_TRY(sizes.is_constant() ? node.read_integers(sizes, shape)
                                : node.graph().stored_shape(node.output(0), shape));
  MIDGE_REQUIRE(shape.rank() == input.rank() && shape[shape.rank() - 1] == channels,
                node.bad_shape(sizes));
  // Converters store a batch of 1 where it is open.
  shape[0] = input.dim(0);
  return node.define(node.output(0), shape);
}

}  // namespace midge
