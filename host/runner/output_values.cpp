#include "runner/output_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "midge/error.h"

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
  if (tensor_.is_bounded) dims[tensor_.row_axis] = rows_[invocation];
  return dims;
}

Array OutputValues::at(size_t invocation) const {
  Array array = Array::zeros(tensor_.type, shape(invocation));
  std::copy_n(bytes_.data() + starts_[invocation], array.bytes.size(), array.bytes.data());
  return array;
}

std::vector<double> OutputValues::reals(size_t invocation) const {
  const Array array = at(invocation);
  std::vector<double> values(array.component_count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = tensor_.real(array.component(i));
  return values;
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
  dims[tensor_.row_axis] = std::accumulate(rows_.begin(), rows_.end(), int64_t{0});
  return {tensor_.type, std::move(dims), bytes_};
}

Array OutputValues::row_counts() const {
  Array counts = Array::zeros(Type::kInt32, {static_cast<int64_t>(invocations())});
  for (size_t i = 0; i < invocations(); ++i) counts.set_component(i, rows_[i]);
  return counts;
}

void check_outputs_fit(const std::vector<TensorInfo>& outputs, size_t invocations) {
  uint64_t bytes = 0;
  for (const TensorInfo& output : outputs) bytes += output.bytes();
  if (invocations > 0 && bytes > kMaxFileBytes / invocations) {
    throw Error(fmt::format("the outputs of {} would pass the limit of {} GiB; run fewer at a time",
                            counted(invocations, "invocation"), kMaxFileBytes >> 30));
  }
}

}  // namespace midge::host
