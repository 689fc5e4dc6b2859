// What Helium's inline assembly shares. It is assembly because GCC seldom turns intrinsics into
// low-overhead loops. No block names r7, which may be the frame pointer.
//
// Every integer kernel rescales in the same way. With a right shift s >= 1:
//
//   vqrdmulh  q = (sum * mantissa + 2^30) >> 31
//   vqdmlah   q += (q * 1 * 2) >> 32, which takes 1 from a negative q
//   vrshl     (q + 2^(s-1)) >> s
//
// The second step makes halves round away from zero. Under a ReLU it can be left out.
#pragma once

#include "midge/kernels/isa.h"

#if MIDGE_BUILDS_HELIUM

#define MIDGE_HELIUM_VECTORS "q0", "q1", "q2", "q3", "q4", "q5", "q6", "q7"

// The other clobbers of a block that loops and predicates. Clang has no name for the predicate
// register, which no call preserves, so such a block lives in a function that is not inlined.
#if defined(__clang__)
#define MIDGE_HELIUM_STATE "lr", "cc", "memory"
#else
#define MIDGE_HELIUM_STATE "lr", "cc", "memory", "p0"
#endif

#endif
