// Tells the compiler which headers generated code must include to name a kernel.
//
// A kernel's type can come from several: Binary<QuantizedAdd<int8_t>> is from binary.h and
// arithmetic.h. So each header ends with MIDGE_HEADER_OF(Binary), naming the kernels that it
// defines and whatever it defines that is a kernel's template argument. Only the host tools keep
// the answer.
#pragma once

#ifndef MIDGE_REFLECTION
#define MIDGE_HEADER_OF(...)
#else

#include "midge/base/for_each.h"

#define MIDGE_HEADER_OF(...) MIDGE_FOR_EACH(MIDGE_HEADER_OF_ONE, , , __VA_ARGS__)
#define MIDGE_HEADER_OF_ONE(unused, also_unused, Name) \
  constexpr const char* header_of(decltype(::midge::header_key<Name>())) { return __FILE__; }

namespace midge {

// A type of its own for each class and for each template, to choose an overload of header_of() by.
// C++ needs one for each list of template parameters, and a new list needs a SourceOf below too.
template <class>
struct ClassKey {};
template <template <class...> class>
struct TypesKey {};
template <template <auto> class>
struct NumberKey {};
template <template <class, auto> class>
struct TypeAndNumberKey {};

template <class T>
ClassKey<T> header_key();
template <template <class...> class T>
TypesKey<T> header_key();
template <template <auto> class T>
NumberKey<T> header_key();
template <template <class, auto> class T>
TypeAndNumberKey<T> header_key();

// Where a type is defined, and where its template arguments are.
struct TypeSource {
  const char* header;  // As __FILE__ gave it. Null for a number, or for a user's own kernel.
  const TypeSource* arguments[3];
};

namespace detail {

template <class Key>
constexpr auto find_header(int /*preferred*/) -> decltype(header_of(Key())) {
  return header_of(Key());
}
template <class Key>
constexpr const char* find_header(char /*fallback*/) {
#ifdef MIDGE_HAS_ONLY_OWN_KERNELS
  static_assert(sizeof(Key) == 0, "name this type in the MIDGE_HEADER_OF() of its header");
#endif
  return nullptr;
}

template <class T, bool kIsClass = __is_class(T)>
struct SourceOf {
  static constexpr TypeSource kValue = {};
};

template <class Key, class... Argument>
struct Source {
  static constexpr TypeSource kValue = {find_header<Key>(0), {&SourceOf<Argument>::kValue...}};
};

template <class T>
struct SourceOf<T, true> : Source<ClassKey<T> > {};
template <template <class...> class T, class... Argument>
struct SourceOf<T<Argument...>, true> : Source<TypesKey<T>, Argument...> {};
template <template <auto> class T, auto kNumber>
struct SourceOf<T<kNumber>, true> : Source<NumberKey<T> > {};
template <template <class, auto> class T, class Argument, auto kNumber>
struct SourceOf<T<Argument, kNumber>, true> : Source<TypeAndNumberKey<T>, Argument> {};

}  // namespace detail
}  // namespace midge

#endif
