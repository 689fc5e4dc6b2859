#pragma once

#include <stdint.h>

namespace midge {

// The type of a tensor's elements, numbered as in a .tflite file.
enum class Type : uint8_t {
  kFloat32 = 0,
  kFloat16 = 1,
  kInt32 = 2,
  kUint8 = 3,
  kInt64 = 4,
  kString = 5,
  kBool = 6,
  kInt16 = 7,
  kComplex64 = 8,
  kInt8 = 9,
  kFloat64 = 10,
  kComplex128 = 11,
  kUint64 = 12,
  kResource = 13,
  kVariant = 14,
  kUint32 = 15,
  kUint16 = 16,
  kInt4 = 17,
  kBfloat16 = 18,
  kInt2 = 19,
  kUint4 = 20,
  kFloat8E4m3fn = 21,
  kFloat8E5m2 = 22,
  kUnknown = 255,
};

// The name that NumPy would use, such as "int8".
const char* type_name(Type type);

// Bits in one element; 0 for a type without a fixed size, and for float8, which midge only names.
int type_bits(Type type);

// TypeOf<int8_t>::kValue is Type::kInt8.
template <class T>
struct TypeOf;

namespace detail {
template <Type kType>
struct TypeTag {
  static constexpr Type kValue = kType;
};
}  // namespace detail

// clang-format off
template <> struct TypeOf<float> : detail::TypeTag<Type::kFloat32> {};
template <> struct TypeOf<double> : detail::TypeTag<Type::kFloat64> {};
template <> struct TypeOf<bool> : detail::TypeTag<Type::kBool> {};
template <> struct TypeOf<int8_t> : detail::TypeTag<Type::kInt8> {};
template <> struct TypeOf<int16_t> : detail::TypeTag<Type::kInt16> {};
template <> struct TypeOf<int32_t> : detail::TypeTag<Type::kInt32> {};
template <> struct TypeOf<int64_t> : detail::TypeTag<Type::kInt64> {};
template <> struct TypeOf<uint8_t> : detail::TypeTag<Type::kUint8> {};
template <> struct TypeOf<uint16_t> : detail::TypeTag<Type::kUint16> {};
template <> struct TypeOf<uint32_t> : detail::TypeTag<Type::kUint32> {};
template <> struct TypeOf<uint64_t> : detail::TypeTag<Type::kUint64> {};
template <class T> struct TypeOf<const T> : TypeOf<T> {};
// clang-format on

}  // namespace midge
