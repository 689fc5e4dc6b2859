#pragma once

// Before a loop with constant bounds. Arrays that only such loops index can live in registers.
// GCC has the pragma from version 8 on.
#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 8)
#define MIDGE_UNROLL _Pragma("GCC unroll 16")
#else
#define MIDGE_UNROLL
#endif
