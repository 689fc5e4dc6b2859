// How the operators that compute on values take bounded tensors.
#pragma once

#include "midge/ops/bounded/bounded_layer.h"

namespace midge::bounded {

Status lower_elementwise(BoundedLayer& layer);
// Softmax, the other normalisations and CUMSUM, whose results have the input's shape.
Status lower_along_axis(BoundedLayer& layer);
Status lower_reduction(BoundedLayer& layer);
// Dense layers, convolutions, pools and resizing, to which the rows are a batch.
Status lower_batch(BoundedLayer& layer);
Status lower_top_k(BoundedLayer& layer);
Status lower_suppression(BoundedLayer& layer);

}  // namespace midge::bounded
