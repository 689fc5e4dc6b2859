#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "midge/types/type.h"

namespace midge::host {

using Dims = std::vector<int64_t>;

size_t element_count(const Dims& dims);
// "[1, 49, 10]", or "[up to 20, 4]" if the size of `bounded_axis` is only a bound.
std::string dims_text(const Dims& dims, int bounded_axis = -1);

bool is_integer(Type type);

// Numbers of one type in row-major order and the machine's byte order.
struct Array {
  Type type = Type::kFloat32;
  Dims dims;
  std::vector<uint8_t> bytes;

  static Array zeros(Type type, Dims dims);
  static Array of_reals(const std::vector<double>& values, Dims dims);

  size_t count() const { return element_count(dims); }
  // A complex element is two components, its real and imaginary parts. Any other is one.
  size_t component_count() const;
  double component(size_t index) const;
  // For an integer type, rounds half away from zero as TFLite's QUANTIZE does, and returns false
  // if the value had to be clamped.
  bool set_component(size_t index, double value);
};

// The type of an element's components.
Type component_type(Type type);
size_t element_bytes(Type type);

}  // namespace midge::host
