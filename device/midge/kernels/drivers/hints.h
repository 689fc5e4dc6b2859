// What the inner loops need to tell the compiler.
#pragma once

#include "midge/base/attributes.h"
#include "midge/base/meta.h"
#include "midge/kernels/core/unroll.h"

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

namespace midge::drivers {

// Makes the compiler finish computing `value` here. Left alone in an unrolled loop, it starts
// every load and product first, and spills them.
template <class T>
MIDGE_ALWAYS_INLINE T settled(T value) {
#if defined(__GNUC__)
  if constexpr (!kIsFloat<T>) __asm__ volatile("" : "+r"(value));
#endif
  return value;
}

// sum = settled(sum + term). For RISC-V, GCC would put the result in the term's register and move
// it.
template <class T>
MIDGE_ALWAYS_INLINE void accumulate(T& sum, T term) {
#if defined(__GNUC__) && defined(__riscv) && __riscv_xlen == 32
  if constexpr (!kIsFloat<T>) {
    T result = sum;
    __asm__ volatile("add %0, %0, %1" : "+r"(result) : "r"(term));
    sum = result;
    return;
  }
#endif
  sum = settled(sum + term);
}

}  // namespace midge::drivers
