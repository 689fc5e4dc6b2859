#include "program/ends.h"

#include <fmt/ranges.h>

#include <cstring>

#include "midge/base/memory.h"
#include "midge/kernels/elementwise/quantize.h"

namespace midge::host {
namespace {

using Values = std::vector<uint8_t>;

// Calls `visit` with a value of the tensor's type.
template <class Visit>
auto with_integer_type(const ProgramTensor& quantized, Visit visit) {
  if (quantized.type == Type::kInt8) return visit(int8_t{});
  return quantized.type == Type::kUint8 ? visit(uint8_t{}) : visit(int16_t{});
}

template <class From, class Op>
Values map_elements(const Values& values, Op op) {
  using To = decltype(op(From{}));
  const size_t count = values.size() / sizeof(From);
  Values result(count * sizeof(To));
  for (size_t i = 0; i < count; ++i) {
    store_unaligned<To>(&result[i * sizeof(To)], op(load_unaligned<From>(values.data(), i)));
  }
  return result;
}

// Moves the end's axis to the last place, or with `is_undone`, back from there.
Values move_axis(const End& end, const Values& values, bool is_undone) {
  if (end.moved_axis == End::kNoAxis || values.empty()) return values;
  const std::vector<int32_t>& shape = end.in_model.shape;
  size_t rows = shape[end.moved_axis];
  size_t columns = 1;
  for (size_t axis = end.moved_axis + 1; axis < shape.size(); ++axis) columns *= shape[axis];
  if (is_undone) std::swap(rows, columns);

  const size_t element = type_bits(end.in_code.type) / 8;
  Values result(values.size());
  for (size_t start = 0; start < values.size(); start += rows * columns * element) {
    for (size_t i = 0; i < rows * columns; ++i) {
      const size_t transposed = i % columns * rows + i / columns;
      std::memcpy(&result[start + transposed * element], &values[start + i * element], element);
    }
  }
  return result;
}

Values copy_of(const void* values, size_t bytes) {
  return {static_cast<const uint8_t*>(values), static_cast<const uint8_t*>(values) + bytes};
}

// " + 3" or " - 128"
std::string plus(int32_t number) {
  return number == 0 ? "" : fmt::format(" {} {}", number < 0 ? '-' : '+', std::abs(number));
}

}  // namespace

Values End::to_code(const void* model_values) const {
  Values values = copy_of(model_values, in_model.bytes);
  if (is_quantized_in_code()) {
    values = with_integer_type(in_code, [&](auto type) {
      return map_elements<float>(values,
                                 Quantize<decltype(type)>{in_code.scale, in_code.zero_point});
    });
  }
  return move_axis(*this, values, false);
}

Values End::to_model(const void* code_values) const {
  Values values = move_axis(*this, copy_of(code_values, in_code.bytes), true);
  if (!is_quantized_in_code()) return values;
  return with_integer_type(in_code, [&](auto type) {
    using T = decltype(type);
    return map_elements<T>(values, Dequantize<T>{in_code.scale, in_code.zero_point});
  });
}

std::vector<std::string> duties_for_input(const End& input) {
  const ProgramTensor& tensor = input.in_code;
  std::vector<std::string> duties;
  if (input.is_quantized_in_code()) {
    const std::string range = with_integer_type(tensor, [](auto type) {
      return fmt::format("{} to {}", lowest<decltype(type)>(), highest<decltype(type)>());
    });
    duties.push_back(fmt::format(
        "It is {}, where the model has float32. For a real value x, supply roundf(x / {:#}f){}, "
        "clamped to {}.",
        type_name(tensor.type), tensor.scale, plus(tensor.zero_point), range));
  }
  if (input.moved_axis != End::kNoAxis) {
    duties.push_back(fmt::format(
        "Its shape is [{}], where the model has [{}]. Supply the channels last, so that those of "
        "one position lie side by side.",
        fmt::join(tensor.shape, ", "), fmt::join(input.in_model.shape, ", ")));
  }
  return duties;
}

std::vector<std::string> duties_for_output(const End& output) {
  if (!output.is_quantized_in_code()) return {};
  const ProgramTensor& tensor = output.in_code;
  return {fmt::format(
      "It is {}, where the model has float32. A stored value q stands for {:#}f * (q{}).",
      type_name(tensor.type), tensor.scale, plus(-tensor.zero_point))};
}

}  // namespace midge::host
