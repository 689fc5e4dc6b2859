// The operators that give a number of rows as a value, or take one from a value.
#pragma once

#include "midge/ops/bounded/bounded_layer.h"

namespace midge::bounded {

Status lower_shape(BoundedLayer& layer);
Status lower_slice(BoundedLayer& layer);
Status lower_pad(BoundedLayer& layer);
// FILL, BROADCAST_TO and TILE.
Status lower_repetition(BoundedLayer& layer);
Status lower_range(BoundedLayer& layer);

// Prepares a layer that has no bounded input. If it is arithmetic on sizes, forecasts its results.
Status prepare_and_forecast(BoundedLayer& layer);

}  // namespace midge::bounded
