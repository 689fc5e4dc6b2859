// What the inner loops need to tell the compiler.
#pragma once

#include "midge/base/attributes.h"
#include "midge/base/meta.h"

// Before a loop with constant bounds. Arrays that only such loops index can live in registers.
#if defined(__GNUC__)
#define MIDGE_UNROLL _Pragma("GCC unroll 16")
#else
#define MIDGE_UNROLL
#endif

// Around a condition that is seldom true.
#if defined(__GNUC__)
#define MIDGE_RARELY(condition) __builtin_expect(condition, 0)
#else
#define MIDGE_RARELY(condition) (condition)
#endif

// On a type through which memory of any other type may be reached.
#if defined(__GNUC__)
#define MIDGE_MAY_ALIAS __attribute__((may_alias))
#else
#define MIDGE_MAY_ALIAS
#endif

namespace midge::scalar {

// Makes the compiler finish computing `value` here. Left alone in an unrolled loop, it starts
// every load and product first, and spills them.
template <class T>
MIDGE_ALWAYS_INLINE T settled(T value) {
#if defined(__GNUC__)
  if constexpr (!kIsFloat<T>) __asm__ volatile("" : "+r"(value));
#endif
  return value;
}

}  // namespace midge::scalar
