// What the inline assembly for Armv6-M shares.
//
// Only r0 to r7 can multiply or load, and the inner loops need all eight. r7 may be the frame
// pointer, which a block cannot declare, so it is saved and put back. A block gets a pointer to its
// job in r0, and finds it again at [sp]. No block uses r9, which a build may reserve.
#pragma once

#include "midge/kernels/core/isa.h"
#include "midge/kernels/core/job_layout.h"

#if MIDGE_BUILDS_ARMV6M

// GCC starts inline Thumb-1 assembly in the old divided syntax.
#define MIDGE_V6M_UNIFIED ".syntax unified \n"

#define MIDGE_V6M_ENTER MIDGE_V6M_UNIFIED MIDGE_SWAP_JOB "push {r0, r7} \n"
#define MIDGE_V6M_LEAVE "pop {r0, r7} \n" MIDGE_SWAP_JOB

#define MIDGE_V6M_HIGH_CLOBBERS "r8", "r10", "r11", "r12", "lr", "cc", "memory"
#define MIDGE_V6M_CLOBBERS "r1", "r2", "r3", "r4", "r5", "r6", MIDGE_V6M_HIGH_CLOBBERS

#endif
