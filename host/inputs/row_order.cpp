#include "inputs/row_order.h"

#include <algorithm>

namespace midge::host {

std::optional<RowOrder> row_order(const TensorInfo& tensor, size_t width) {
  if (width == 0) return std::nullopt;
  Dims axes = tensor.dims;
  axes.erase(std::remove(axes.begin(), axes.end(), 1), axes.end());
  if (axes.size() <= 1 && tensor.count() % width == 0) return RowOrder::kRowByRow;
  size_t trailing = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    trailing *= *axis;
    if (trailing == width) return RowOrder::kRowByRow;
  }
  if (axes.size() == 2 && static_cast<size_t>(axes[0]) == width) return RowOrder::kColumnByColumn;
  return std::nullopt;
}

Array in_tensor_order(Array rows, const TensorInfo& tensor, size_t width) {
  if (row_order(tensor, width) != RowOrder::kColumnByColumn) return rows;
  const std::vector<uint8_t> before = rows.bytes;
  const size_t bytes = element_bytes(rows.type);
  const size_t count = tensor.count();
  const size_t height = count / width;
  for (size_t from = 0; from < rows.count(); ++from) {
    const size_t within = from % count;
    const size_t to = from - within + within % width * height + within / width;
    std::copy_n(&before[from * bytes], bytes, &rows.bytes[to * bytes]);
  }
  return rows;
}

}  // namespace midge::host
