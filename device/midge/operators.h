// midge's operators. Firmware lists the entries that its model needs, and links only those:
//
//   constexpr midge::Operator kOperators[] = {midge::ops::conv_2d_int8, midge::ops::reshape};
//
// A load with an entry missing names it.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/for_each.h"
#include "midge/types/operator.h"
#include "midge/types/span.h"

namespace midge {

// Every entry. It is convenient on a desktop, and large for a microcontroller.
Span<const Operator> all_operators();

// The suffixes of operators.def, as the template argument of an operator's prepare function.
namespace scheme {
using boolean = bool;
using float32 = float;
using float64 = double;
using int8 = int8_t;
using int16 = int16_t;
using int32 = int32_t;
using int64 = int64_t;
using uint8 = uint8_t;
using uint16 = uint16_t;
using uint32 = uint32_t;
struct complex64;
struct float16;
struct int4;
struct uint4;
struct hybrid;

template <class T>
constexpr Scheme of() {
  return static_cast<Scheme>(TypeOf<T>::kValue);
}
// clang-format off
template <> constexpr Scheme of<complex64>() { return Scheme::kComplex64; }
template <> constexpr Scheme of<float16>() { return Scheme::kFloat16; }
template <> constexpr Scheme of<int4>() { return Scheme::kInt4; }
template <> constexpr Scheme of<uint4>() { return Scheme::kUint4; }
template <> constexpr Scheme of<hybrid>() { return Scheme::kHybrid; }
// clang-format on
}  // namespace scheme

// An untyped prepare is a template too, so that the build fails if it is not in its listed source.
#define MIDGE_DECLARE_ENTRY(id, name, suffix)                                \
  constexpr Operator name##_##suffix = {id, &prepare_##name<scheme::suffix>, \
                                        scheme::of<scheme::suffix>()};
#define MIDGE_TYPED(id, name, source, ...)                   \
  template <class T>                                         \
  MIDGE_AT_LOAD Status prepare_##name(Node& node);           \
  namespace ops {                                            \
  MIDGE_FOR_EACH(MIDGE_DECLARE_ENTRY, id, name, __VA_ARGS__) \
  }
#define MIDGE_UNTYPED(id, name, source)                            \
  template <class Any = void>                                      \
  MIDGE_AT_LOAD Status prepare_##name(Node& node);                 \
  namespace ops {                                                  \
  constexpr Operator name = {id, &prepare_##name<>, Scheme::kAny}; \
  }
#include "midge/operators.def"
#undef MIDGE_DECLARE_ENTRY

}  // namespace midge
