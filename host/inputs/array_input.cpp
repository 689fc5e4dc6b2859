#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "inputs/input.h"
#include "midge/error.h"

namespace midge::host {
namespace {

Dims without_ones(Dims dims) {
  dims.erase(std::remove(dims.begin(), dims.end(), 1), dims.end());
  return dims;
}

// Whether the model invites this shape: it differs from the file's on open axes at most.
bool is_invited(const Dims& dims, const TensorInfo& tensor) {
  if (dims.size() != tensor.dims.size()) return false;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const bool open = axis < tensor.open_axes.size() && tensor.open_axes[axis];
    if (!open && dims[axis] != tensor.dims[axis]) return false;
  }
  return true;
}

// "[?, 96, 96, 1]"
std::string invited_text(const TensorInfo& tensor) {
  std::vector<std::string> sizes;
  for (size_t axis = 0; axis < tensor.dims.size(); ++axis) {
    sizes.push_back(tensor.open_axes.at(axis) ? "?" : std::to_string(tensor.dims[axis]));
  }
  return fmt::format("[{}]", fmt::join(sizes, ", "));
}

// Whether reshaping moves nothing: the shapes differ by axes of 1, or one of them is flat.
bool is_same_layout(const Dims& dims, const TensorInfo& tensor) {
  const Dims given = without_ones(dims);
  const Dims wanted = without_ones(tensor.dims);
  return element_count(given) == tensor.count() &&
         (given == wanted || given.size() == 1 || wanted.size() == 1);
}

struct Reading {
  bool is_sequence;
  Dims shape;
};

Reading interpret(const Dims& dims, const TensorInfo& tensor) {
  if (is_invited(dims, tensor)) return {false, dims};
  if (!dims.empty()) {
    const Dims rest(dims.begin() + 1, dims.end());
    if (is_invited(rest, tensor)) return {true, rest};
    Dims one_sample = dims;
    one_sample[0] = 1;
    if (is_invited(one_sample, tensor)) return {true, one_sample};
  }
  if (tensor.needs_shape) {
    throw Error(fmt::format(
        "its shape is {}, which does not tell the sizes that the model leaves open. Give it the "
        "axes of the input, {}, or add --shape.",
        dims_text(dims), invited_text(tensor)));
  }
  if (!dims.empty()) {
    const Dims rest(dims.begin() + 1, dims.end());
    if (is_same_layout(dims, tensor)) return {false, tensor.dims};
    if (is_same_layout(rest, tensor)) return {true, tensor.dims};
    // Many models work at shapes that their file does not invite. The load will tell.
    if (dims.size() == tensor.dims.size()) return {false, dims};
    if (rest.size() == tensor.dims.size()) return {true, rest};
  } else if (tensor.count() == 1) {
    return {false, tensor.dims};
  }
  throw Error(fmt::format(
      "its shape is {}, but the model takes {}, or that with a leading axis for a sequence",
      dims_text(dims), dims_text(tensor.dims)));
}

}  // namespace

Input array_input(Array array, const TensorInfo& tensor) {
  const auto [is_sequence, shape] = interpret(array.dims, tensor);
  std::vector<std::string> notes;
  const bool was_stored = array.type == tensor.type && tensor.quantised();
  if (array.type != tensor.type) {
    const Type given = array.type;
    array = quantise(array, tensor, notes);
    // Integers could be real values or stored ones, such as pixels. Only real ones are in range.
    if (is_integer(given) && !notes.empty()) {
      throw Error(fmt::format(
          "it holds {} values outside the input's real range, {:.4g} to {:.4g}. Save stored "
          "values as {}, or real ones as floats.",
          type_name(given), tensor.lowest(), tensor.highest(), type_name(tensor.type)));
    }
    notes.insert(notes.begin(), fmt::format("{} values {} to {}", type_name(given),
                                            tensor.quantised() ? "quantised" : "converted",
                                            type_name(tensor.type)));
  }
  const int64_t invocations = is_sequence ? array.dims[0] : 1;
  const bool has_extra_axis = is_sequence && array.dims.size() == shape.size() + 1;
  array.dims = shape;
  array.dims.insert(array.dims.begin(), invocations);
  return {std::move(array), is_sequence, std::move(notes), has_extra_axis, was_stored};
}

}  // namespace midge::host
