#include "formats/array.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "midge/error.h"

namespace midge::host {
namespace {

// IEEE 754 binary16: a sign, 5 bits of exponent with a bias of 15, and 10 of fraction.
struct Half {
  static constexpr int kSign = 0x8000;
  static constexpr int kInfinity = 0x7c00;
  static constexpr int kNan = 0x7e00;
  static constexpr int kOne = 0x400;  // The significand's implied bit.

  uint16_t bits = 0;

  Half() = default;

  explicit Half(double value) {
    const double size = std::min(std::abs(value), 65536.0);
    int magnitude = kNan;
    if (!std::isnan(value)) {
      // A significand that rounds up to 2.0 carries into the exponent, as it should.
      const int exponent = std::max(std::ilogb(size), -14);
      magnitude = (exponent + 14) * kOne +
                  static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
    }
    bits = static_cast<uint16_t>(magnitude | (std::signbit(value) ? kSign : 0));
  }

  explicit operator double() const {
    const int magnitude = bits & ~kSign;
    const int exponent = magnitude / kOne;
    const int fraction = magnitude % kOne;
    double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(kOne + fraction, exponent - 25);
    if (magnitude >= kInfinity) size = fraction == 0 ? HUGE_VAL : std::nan("");
    return (bits & kSign) != 0 ? -size : size;
  }
};

// Calls `visit` with a zero of the C++ type that stores the components of `type`.
template <class Visit>
auto with_component(Type type, Visit visit) {
  // clang-format off
  switch (component_type(type)) {
    case Type::kFloat16: return visit(Half{});
    case Type::kFloat32: return visit(float{});
    case Type::kFloat64: return visit(double{});
    case Type::kInt8: return visit(int8_t{});
    case Type::kInt16: return visit(int16_t{});
    case Type::kInt32: return visit(int32_t{});
    case Type::kInt64: return visit(int64_t{});
    case Type::kBool:
    case Type::kUint8: return visit(uint8_t{});
    case Type::kUint16: return visit(uint16_t{});
    case Type::kUint32: return visit(uint32_t{});
    case Type::kUint64: return visit(uint64_t{});
    default: throw Error(fmt::format("{} tensors cannot be read or written as arrays", type_name(type)));
  }
  // clang-format on
}

template <class T>
bool convert(double value, T& stored) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    const double rounded = std::round(value);
    // max() itself has no exact double for 64-bit types, but the power of two above it does.
    const bool fits =
        rounded >= static_cast<double>(Limits::min()) && rounded < std::ldexp(1.0, Limits::digits);
    const T nearest_limit = rounded > 0 ? Limits::max() : Limits::min();
    stored = fits ? static_cast<T>(rounded) : nearest_limit;
    return fits;
  } else {
    stored = static_cast<T>(value);
    return true;
  }
}

}  // namespace

size_t element_count(const Dims& dims) {
  size_t count = 1;
  for (const int64_t dim : dims) count *= static_cast<size_t>(dim);
  return count;
}

std::string dims_text(const Dims& dims, int bounded_axis) {
  std::vector<std::string> sizes;
  for (const int64_t size : dims) {
    const bool is_bound = static_cast<int>(sizes.size()) == bounded_axis;
    sizes.push_back(fmt::format("{}{}", is_bound ? "up to " : "", size));
  }
  return fmt::format("[{}]", fmt::join(sizes, ", "));
}

bool is_integer(Type type) {
  return type != Type::kBool &&
         with_component(type, [](auto zero) { return std::is_integral_v<decltype(zero)>; });
}

Type component_type(Type type) {
  if (type == Type::kComplex64) return Type::kFloat32;
  return type == Type::kComplex128 ? Type::kFloat64 : type;
}

size_t element_bytes(Type type) {
  const size_t components = component_type(type) == type ? 1 : 2;
  return components * with_component(type, [](auto zero) { return sizeof zero; });
}

Array Array::zeros(Type type, Dims dims) {
  std::vector<uint8_t> bytes(element_count(dims) * element_bytes(type));
  return {type, std::move(dims), std::move(bytes)};
}

Array Array::of_reals(const std::vector<double>& values, Dims dims) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {Type::kFloat64, std::move(dims), {first, first + values.size() * sizeof(double)}};
}

size_t Array::component_count() const { return bytes.size() / element_bytes(component_type(type)); }

double Array::component(size_t index) const {
  return with_component(type, [&](auto stored) {
    std::memcpy(&stored, &bytes[index * sizeof stored], sizeof stored);
    return static_cast<double>(stored);
  });
}

bool Array::set_component(size_t index, double value) {
  if (type == Type::kBool) value = value != 0 ? 1 : 0;
  return with_component(type, [&](auto stored) {
    const bool fits = convert(value, stored);
    std::memcpy(&bytes[index * sizeof stored], &stored, sizeof stored);
    return fits;
  });
}

}  // namespace midge::host
