// What the operators that move elements have in common. They know a type only by its size.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/indices.h"
#include "midge/ops/common/prepare.h"

namespace midge {

inline uint8_t bytes_per_element(Operand tensor) {
  return static_cast<uint8_t>(type_bits(tensor.type()) / 8);
}

// Both have one type, whose elements are whole bytes. Codes move as they are, whatever the scales.
Status expect_movable(Node& node, Operand from, Operand to);

// The node has `inputs` inputs and one output, to which elements of the first input move.
Status expect_mover(Node& node, int inputs);

// One element, of the type of `like`. It may be absent.
Status expect_element(Node& node, Operand element, Operand like);

// A type that read_index() reads.
Status expect_indices(Node& node, Operand indices);

// A constant of one int32 or int64.
Status read_integer(Node& node, Operand operand, int32_t& value);

// Makes an axis in [-rank, rank) count from the front. It comes from `source`, or if that is absent
// from the options.
Status resolve_axis(Node& node, Operand source, int rank, int32_t& axis);

// The same for an axis that is all of the constant `source`.
Status read_axis(Node& node, Operand source, int rank, int32_t& axis);
// A constant of two sizes, not negative, for each of `axes` axes.
Status read_margins(Node& node, Operand margins, int axes, Shape& before, Shape& after);

// Entries of `depth` indices, each of which selects by the first axes of `shape`.
Coordinates coordinates_in(const Shape& shape, Operand indices, int32_t count, int depth);

// Appends the sizes of the axes in [begin, end).
void append_dims(Shape& shape, Operand tensor, int begin, int end = kMaxRank);

// Whether the axes of `prefix` before `count` are those of `tensor`.
bool has_leading_dims(Operand tensor, Operand prefix, int count);

// A shape with a new axis.
Shape with_axis(Operand tensor, int axis, int32_t size);

// What the file says of the size of an axis, if it has `rank` axes and does not leave that one
// open; otherwise -1. A size that depends on data is planned as this, and checked at run time.
int32_t promised_dim(Operand output, int rank, int axis);

// Sets every element to `value`, or without one to the zero point.
Status emit_fill(Node& node, Operand output, Operand value = {});

// Defines an output whose first axis runs along that of `source`, and so is bounded if that is.
// Once its rows are computed, emit_inherited_rows() completes it.
Status define_by_rows(Node& node, Operand output, const Shape& shape, Operand source);
Status emit_inherited_rows(Node& node, Operand output, Operand source);

inline uint32_t bytes_after_axis(Operand tensor, int axis) {
  return tensor.shape().product(axis + 1, tensor.rank()) * bytes_per_element(tensor);
}

}  // namespace midge
