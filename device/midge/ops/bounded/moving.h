// How the operators that move elements take bounded tensors.
#pragma once

#include "midge/ops/bounded/bounded_layer.h"

namespace midge::bounded {

Status lower_reshape(BoundedLayer& layer);
// SQUEEZE, EXPAND_DIMS, TRANSPOSE, REVERSE_V2 and ONE_HOT, which at most move the row axis.
Status lower_axis_change(BoundedLayer& layer);
Status lower_split(BoundedLayer& layer);
Status lower_concatenation(BoundedLayer& layer);
Status lower_pack(BoundedLayer& layer);
Status lower_gather(BoundedLayer& layer);
Status lower_gather_nd(BoundedLayer& layer);
Status lower_scatter_nd(BoundedLayer& layer);

// Whether the layer is a concatenation that can take the views of a loop's list as they are.
bool joins_by_itself(const BoundedLayer& layer);
// Replaces such a view with a copy that is like any other bounded tensor.
Status copy_list_view(Node& node, Operand view);

}  // namespace midge::bounded
