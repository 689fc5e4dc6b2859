// How rows that follow each other in time, of a table or of features, lie in a tensor.
#pragma once

#include <optional>

#include "inputs/tensor_info.h"

namespace midge::host {

enum class RowOrder {
  kRowByRow,        // x0 y0 z0 x1 y1 z1 ...  as in [1, time, 3], or flattened
  kColumnByColumn,  // x0 x1 ... y0 y1 ... z0 z1 ...  as in [1, 3, time]
};

// Nothing if the tensor has no place for rows of this width.
std::optional<RowOrder> row_order(const TensorInfo& tensor, size_t width);

// `rows` has a whole number of tensors' worth, one row after another. It gets the tensor's order.
Array in_tensor_order(Array rows, const TensorInfo& tensor, size_t width);

}  // namespace midge::host
