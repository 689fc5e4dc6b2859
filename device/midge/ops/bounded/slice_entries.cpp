// The second entries of SLICE and STRIDED_SLICE. See follow_rows.h.
#include "midge/ops/bounded/follow_rows.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/movement/slice.h"

namespace midge {
namespace {

Status prepare_any_slice(Node& node, Status (*plain)(Node&)) {
  const bool is_constant = node.input(1).is_constant() && node.input(2).is_constant();
  return is_constant ? plain(node) : prepare_and_follow_rows(node, plain);
}

}  // namespace

template <class>
Status prepare_slice_bounded(Node& node) {
  return prepare_any_slice(node, &prepare_slice<>);
}

template <class>
Status prepare_strided_slice_bounded(Node& node) {
  return prepare_any_slice(node, &prepare_strided_slice<>);
}

}  // namespace midge

#define MIDGE_THIS_IS_slice_entries 1
#include "midge/ops/common/instantiate.inc"
