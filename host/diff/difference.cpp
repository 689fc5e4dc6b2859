#include "diff/difference.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace midge::host {
namespace {

bool are_stored_alike(const TensorInfo& a, const TensorInfo& b) {
  return a.type == b.type && a.scale == b.scale && a.zero_point == b.zero_point;
}

double distance(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isnan(a - b) ? HUGE_VAL : std::abs(a - b);
}

}  // namespace

Difference measure_difference(const TensorInfo& reference_tensor, const Array& reference,
                              const TensorInfo& other_tensor, const Array& other) {
  // A double cannot tell all 64-bit integers apart.
  const bool compares_bytes =
      is_integer(reference.type) && are_stored_alike(reference_tensor, other_tensor);
  const size_t width = element_bytes(reference.type);
  Difference difference;
  difference.count = std::min(reference.component_count(), other.component_count());
  double signal = 0;
  double noise = 0;
  for (size_t i = 0; i < difference.count; ++i) {
    const double expected = reference_tensor.real(reference.component(i));
    const double error = distance(expected, other_tensor.real(other.component(i)));
    const bool differs = compares_bytes ? std::memcmp(&reference.bytes[i * width],
                                                      &other.bytes[i * width], width) != 0
                                        : error != 0;
    difference.differing += differs ? 1 : 0;
    difference.largest = std::max(difference.largest, error);
    signal += std::isfinite(expected) ? expected * expected : 0;
    noise += error * error;
  }
  if (noise != 0) difference.relative = signal != 0 ? std::sqrt(noise / signal) : HUGE_VAL;
  return difference;
}

Array convert_values(const TensorInfo& from, const Array& values, const TensorInfo& to) {
  if (are_stored_alike(from, to)) return values;
  Array converted = Array::zeros(to.type, values.dims);
  for (size_t i = 0; i < std::min(values.component_count(), converted.component_count()); ++i) {
    const double real = from.real(values.component(i));
    converted.set_component(i, to.quantised() ? std::round(real / to.scale) + to.zero_point : real);
  }
  return converted;
}

}  // namespace midge::host
