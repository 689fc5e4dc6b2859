// The few pieces of <type_traits> and <utility> that the runtime needs, for chips that have no C++
// library.
#pragma once

#include <stddef.h>

namespace midge {

template <class A, class B>
constexpr bool kIsSame = false;
template <class A>
inline constexpr bool kIsSame<A, A> = true;

template <class T>
constexpr bool kIsFloat = kIsSame<T, float> || kIsSame<T, double>;

namespace detail {
template <bool kCondition, class Then, class Else>
struct Choose {
  using Result = Then;
};
template <class Then, class Else>
struct Choose<false, Then, Else> {
  using Result = Else;
};
}  // namespace detail

template <bool kCondition, class Then, class Else>
using Conditional = typename detail::Choose<kCondition, Then, Else>::Result;

// Carries a type into a generic lambda: `using T = typename decltype(tag)::Is`.
template <class T>
struct Tag {
  using Is = T;
};

template <size_t... kIndices>
struct Indices {};

namespace detail {
template <size_t kCount, size_t... kIndices>
struct CountUp : CountUp<kCount - 1, kCount - 1, kIndices...> {};
template <size_t... kIndices>
struct CountUp<0, kIndices...> {
  using Result = Indices<kIndices...>;
};
}  // namespace detail

// Indices<0, 1, ..., kCount - 1>.
template <size_t kCount>
using IndicesBelow = typename detail::CountUp<kCount>::Result;

}  // namespace midge
