#pragma once

#include <stdint.h>

#include "midge/ops/movement/movement.h"

namespace midge {

// GATHER's options, counted from the front.
MIDGE_ALWAYS_INLINE Status read_gather_axes(Node& node, Operand table, Operand indices,
                                            int32_t& axis, int32_t& batch_axes) {
  enum Option { kAxis, kBatchAxes };
  axis = node.options().get<int32_t>(kAxis);
  MIDGE_TRY(resolve_axis(node, {}, table.rank(), axis));
  const auto given = node.options().get<int32_t>(kBatchAxes);
  batch_axes = given < 0 ? given + indices.rank() : given;
  MIDGE_REQUIRE(batch_axes >= 0 && batch_axes <= axis, node.bad_option("batch_dims", given));
  return Status::kOk;
}

}  // namespace midge
