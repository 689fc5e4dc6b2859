// Describes a rearrangement as the order in which to visit a tensor's bytes, and turns that into a
// view or a StridedCopy.
#pragma once

#include <stdint.h>

#include "midge/kernels/movement/strided_copy.h"
#include "midge/ops/movement/movement.h"

namespace midge {

// Nested loops over a tensor's elements, outermost first.
class Walk {
 public:
  struct Loop {
    int32_t count;
    int32_t stride;  // In bytes.
  };

  // Visits one element, until loops are added.
  explicit Walk(uint32_t element_bytes) : element_bytes_(element_bytes) {}
  // Visits all of a tensor in order, with a loop for each axis.
  explicit Walk(Operand tensor);

  Loop loop(int axis) const { return loops_[axis]; }
  void nest(Loop inner) { loops_[depth_++] = inner; }
  // Keeps `count` of a loop's turns: `start`, `start + step` and so on. They must all exist.
  void cut(int axis, int32_t start, int32_t count, int32_t step = 1);
  // The same counts, over a tensor that holds just these elements in this order.
  Walk packed() const;

  // Copies what this visits in `from` to what `target`, of the same counts, visits in `to`.
  Status emit_copy(Node& node, Memory from, const Walk& target, Memory to) const;

  // Defines `output` as what this visits in `input`, which is no element twice. If that lies in one
  // piece it is a view, unless that would keep much alive for nothing.
  Status define(Node& node, Operand output, const Shape& shape, Operand input,
                bool rest_is_used = false) const;

 private:
  void pack();
  CopyGrid grid_to(const Walk& target) const;

  Loop loops_[kMaxCopyAxes] = {};
  int depth_ = 0;
  uint32_t element_bytes_;
  int32_t offset_ = 0;
};

}  // namespace midge
