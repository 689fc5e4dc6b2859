#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/array.h"
#include "inputs/model_metadata.h"
#include "midge/tensor.h"

namespace midge::host {

// An input or an output of a model.
struct TensorInfo {
  std::string name;
  Type type = Type::kFloat32;
  Dims dims;
  std::vector<bool> open_axes;  // Those whose size the file leaves open. May be empty.
  float scale = 0;
  int32_t zero_point = 0;
  bool needs_shape = false;  // A size other than the batch is open, and `dims` has a placeholder.
  InputMetadata metadata = {};  // Only where an input is to be read from a file.
  bool is_bounded = false;  // An output whose dims[row_axis] is only the most that there can be.
  int row_axis = 0;

  size_t count() const { return element_count(dims); }
  size_t bytes() const { return count() * element_bytes(type); }
  bool quantised() const { return scale != 0 && is_integer(type); }
  double real(double stored) const { return quantised() ? scale * (stored - zero_point) : stored; }
  // The real values of the least and the greatest integer of its type.
  double lowest() const;
  double highest() const;

  // An array for this tensor, with a first axis of invocations.
  Array zeros(size_t invocations) const;

  // "int8 [1, 96, 96, 1]"
  std::string describe() const;
};

TensorInfo info_of(const Tensor& tensor);

}  // namespace midge::host
