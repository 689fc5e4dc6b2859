#pragma once

// Before a loop with constant bounds. Arrays that only such loops index can live in registers.
#if defined(__GNUC__)
#define MIDGE_UNROLL _Pragma("GCC unroll 16")
#else
#define MIDGE_UNROLL
#endif
