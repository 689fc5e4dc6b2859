// GCC for Windows spills wide vectors to a stack that it has not aligned for them (GCC bug 54412).
// These assembler macros put the unaligned form of each move in place of the aligned one, which
// costs nothing. Unlike a flag, they also reach a build of generated code.
#pragma once

#if defined(_WIN32) && !defined(__clang__)
#define MIDGE_X86_REPLACE(aligned, unaligned) \
  ".macro " aligned " operands:vararg\n" unaligned " \\operands\n.endm\n"

// Link-time optimisation can put several files' copies into one assembly.
asm(".ifndef .Lmidge_unaligned_moves\n.set .Lmidge_unaligned_moves, 1\n"  //
    MIDGE_X86_REPLACE("vmovaps", "vmovups")                               //
    MIDGE_X86_REPLACE("vmovapd", "vmovupd")                               //
    MIDGE_X86_REPLACE("vmovdqa", "vmovdqu")                               //
    MIDGE_X86_REPLACE("vmovdqa32", "vmovdqu32")                           //
    MIDGE_X86_REPLACE("vmovdqa64", "vmovdqu64")                           //
    ".endif");

#undef MIDGE_X86_REPLACE
#endif
