// The C library's functions of floats.
//
// Each library rounds their last bit in its own way. A desktop therefore rounds the function of
// doubles, on which all agree, so that midge computes and generates the same bytes on every system.
// A chip takes the function of floats, since it is slow at doubles.
#pragma once

#include <math.h>
#include <stdint.h>

namespace midge {

// Rounds function(x), a C library function of doubles, to a float.
inline float in_double(double (*function)(double), float x) {
  return static_cast<float>(function(static_cast<double>(x)));
}

inline float in_double(double (*function)(double, double), float x, float y) {
  return static_cast<float>(function(static_cast<double>(x), static_cast<double>(y)));
}

namespace real {

#if UINTPTR_MAX > UINT32_MAX || defined(__wasm__)
#define MIDGE_REAL(function, ...) in_double(::function, __VA_ARGS__)
#else
#define MIDGE_REAL(function, ...) function##f(__VA_ARGS__)
#endif

inline float exp(float x) { return MIDGE_REAL(exp, x); }
inline float expm1(float x) { return MIDGE_REAL(expm1, x); }
inline float log(float x) { return MIDGE_REAL(log, x); }
inline float pow(float base, float exponent) { return MIDGE_REAL(pow, base, exponent); }
inline float tanh(float x) { return MIDGE_REAL(tanh, x); }
inline float erf(float x) { return MIDGE_REAL(erf, x); }
inline float erfc(float x) { return MIDGE_REAL(erfc, x); }
inline float sin(float x) { return MIDGE_REAL(sin, x); }
inline float cos(float x) { return MIDGE_REAL(cos, x); }
inline float atan2(float y, float x) { return MIDGE_REAL(atan2, y, x); }
inline float hypot(float x, float y) { return MIDGE_REAL(hypot, x, y); }

#undef MIDGE_REAL

}  // namespace real
}  // namespace midge
