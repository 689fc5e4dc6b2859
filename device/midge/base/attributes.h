#pragma once

#if defined(__GNUC__)
#define MIDGE_ALWAYS_INLINE __attribute__((always_inline)) inline
#define MIDGE_NOINLINE __attribute__((noinline))
// For code that only a load runs. It, and the paths that call it, are optimised for size.
#define MIDGE_AT_LOAD __attribute__((cold, noinline))
#else
#define MIDGE_ALWAYS_INLINE __forceinline
#define MIDGE_NOINLINE __declspec(noinline)
#define MIDGE_AT_LOAD __declspec(noinline)
#endif
