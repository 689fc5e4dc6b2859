#pragma once

#include <cstdint>

#include "formats/array.h"
#include "inputs/tensor_info.h"

namespace midge::host {

// How far one tensor's real values are from another's. NaN equals NaN, and is infinitely far from
// any number.
struct Difference {
  uint64_t count = 0;
  uint64_t differing = 0;
  double largest = 0;
  double relative = 0;  // The root mean square of the differences, over that of the reference.
};

// The two have as many elements as each other.
Difference measure_difference(const TensorInfo& reference_tensor, const Array& reference,
                              const TensorInfo& other_tensor, const Array& other);

// The same real values, as nearly as the tensor `to` holds them.
Array convert_values(const TensorInfo& from, const Array& values, const TensorInfo& to);

}  // namespace midge::host
