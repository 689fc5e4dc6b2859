#include "runner/output_values.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace midge::host {

OutputValues::OutputValues(TensorInfo tensor, size_t expected_invocations)
    : tensor_(std::move(tensor)) {
  bytes_.reserve(expected_invocations * tensor_.bytes());
}

void OutputValues::add(const void* bytes, int32_t rows) {
  starts_.push_back(bytes_.size());
  rows_.push_back(tensor_.is_bounded ? rows : 0);
  const auto* first = static_cast<const uint8_t*>(bytes);
  const size_t size = element_count(shape(rows_.size() - 1)) * element_bytes(tensor_.type);
  bytes_.insert(bytes_.end(), first, first + size);
}

Dims OutputValues::shape(size_t invocation) const {
  Dims dims = tensor_.dims;
  if (tensor_.is_bounded) dims[0] = rows_[invocation];
  return dims;
}

Array OutputValues::at(size_t invocation) const {
  Array array = Array::zeros(tensor_.type, shape(invocation));
  std::copy_n(bytes_.data() + starts_[invocation], array.bytes.size(), array.bytes.data());
  return array;
}

bool OutputValues::is_regular() const {
  return std::adjacent_find(rows_.begin(), rows_.end(), std::not_equal_to()) == rows_.end();
}

Array OutputValues::stacked() const {
  Dims dims = rows_.empty() ? tensor_.dims : shape(0);
  dims.insert(dims.begin(), static_cast<int64_t>(invocations()));
  return {tensor_.type, std::move(dims), bytes_};
}

Array OutputValues::all_rows() const {
  Dims dims = tensor_.dims;
  dims[0] = std::accumulate(rows_.begin(), rows_.end(), int64_t{0});
  return {tensor_.type, std::move(dims), bytes_};
}

Array OutputValues::row_counts() const {
  Array counts = Array::zeros(Type::kInt32, {static_cast<int64_t>(invocations())});
  for (size_t i = 0; i < invocations(); ++i) counts.set_component(i, rows_[i]);
  return counts;
}

}  // namespace midge::host
