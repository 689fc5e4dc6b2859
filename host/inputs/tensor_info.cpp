#include "inputs/tensor_info.h"

#include <fmt/core.h>

#include <cmath>

namespace midge::host {
namespace {

double saturated(Type type, double value) {
  Array element = Array::zeros(type, {});
  element.set_component(0, value);
  return element.component(0);
}

}  // namespace

double TensorInfo::lowest() const { return real(saturated(type, -HUGE_VAL)); }
double TensorInfo::highest() const { return real(saturated(type, HUGE_VAL)); }

Array TensorInfo::zeros(size_t invocations) const {
  Dims stacked = dims;
  stacked.insert(stacked.begin(), static_cast<int64_t>(invocations));
  return Array::zeros(type, stacked);
}

std::string TensorInfo::describe() const {
  return fmt::format("{} {}", type_name(type), dims_text(dims, is_bounded ? row_axis : -1));
}

TensorInfo info_of(const Tensor& tensor) {
  Dims dims;
  for (int axis = 0; axis < tensor.rank(); ++axis) dims.push_back(tensor.dim(axis));
  TensorInfo info = {tensor.name(), tensor.type(), dims, {}, tensor.scale(), tensor.zero_point()};
  info.is_bounded = tensor.is_bounded();
  info.row_axis = tensor.row_axis();
  return info;
}

}  // namespace midge::host
