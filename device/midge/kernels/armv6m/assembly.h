// What the inline assembly for Armv6-M shares.
//
// Only r0 to r7 can multiply or load, and the inner loops need all eight. r7 may be the frame
// pointer, which a block cannot declare, so it is saved and put back. A block gets a pointer to its
// job, a struct whose first field is the place for r7, in r0, and keeps it in lr.
#pragma once

#include "midge/kernels/isa.h"

#if MIDGE_BUILDS_ARMV6M

// GCC starts inline Thumb-1 assembly in the old divided syntax.
#define MIDGE_V6M_UNIFIED ".syntax unified \n"

// clang-format off
#define MIDGE_V6M_ENTER          \
  MIDGE_V6M_UNIFIED              \
  "   mov   lr, r0           \n" \
  "   stm   r0!, {r7}        \n"

#define MIDGE_V6M_LEAVE          \
  "   mov   r0, lr           \n" \
  "   ldr   r7, [r0]         \n"
// clang-format on

#define MIDGE_V6M_HIGH_CLOBBERS "r8", "r9", "r10", "r11", "r12", "lr", "cc", "memory"
#define MIDGE_V6M_CLOBBERS "r1", "r2", "r3", "r4", "r5", "r6", MIDGE_V6M_HIGH_CLOBBERS

#endif
