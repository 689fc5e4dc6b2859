#pragma once

#if defined(__GNUC__)
#define MIDGE_ALWAYS_INLINE __attribute__((always_inline)) inline
#define MIDGE_NOINLINE __attribute__((noinline))
#else
#define MIDGE_ALWAYS_INLINE __forceinline
#define MIDGE_NOINLINE __declspec(noinline)
#endif
