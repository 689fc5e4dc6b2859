// Refuses what a file says that would otherwise be passed over: fields that are newer than midge,
// and known ones that it cannot honour.
#pragma once

#include <stdint.h>

#include "midge/model/model.h"
#include "midge/model/schema.h"
#include "midge/types/status.h"

namespace midge {

class Loader;

Status check_fields(Loader& loader, Table table, KnownFields known);
Status check_fields(Loader& loader, const Tables& tables, KnownFields known);

// The tensor and its quantisation. `index` is its own.
Status check_tensor(Loader& loader, StoredTensor stored, int32_t index);

// The operator, and `options`, which are its own.
Status check_operator(Loader& loader, StoredOperator stored, Table options);

}  // namespace midge
