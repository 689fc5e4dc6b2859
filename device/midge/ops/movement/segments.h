// What SEGMENT_SUM shares with the reductions over unsorted segments.
#pragma once

#include <stdint.h>

#include "midge/kernels/movement/scatter.h"
#include "midge/ops/movement/movement.h"

namespace midge {

// The ids have the first axes of the input, which give way to one of `segments`.
template <class T, class Rule>
Status lower_segments(Node& node, int32_t segments, bool is_sorted) {
  const Operand input = node.input(0);
  const Operand ids = node.input(1);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(TypeOf<T>::kValue, input, output));
  MIDGE_REQUIRE(has_leading_dims(input, ids, ids.rank()), node.bad_shape(ids));
  Shape shape = Shape::of(segments);
  append_dims(shape, input, ids.rank());
  MIDGE_TRY(is_sorted && !ids.is_constant() ? node.define_bounded(output, shape)
                                            : node.define(output, shape));
  return node.emit<ReduceSegments<T, Rule>>(
      {ids.count(), shape.product(1, shape.rank()), segments, bytes_per_element(ids), !is_sorted},
      input, ids, output, output.extent());
}

}  // namespace midge
