// The frame of the inner loops, which are in assembly for two reasons. They need all 14 registers.
// And on a Cortex-M4 a run of N loads and stores takes N + 1 cycles, so the order matters.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/kernels/arm_dsp/instructions.h"

// The whole body of a MIDGE_NOINLINE function. It saves the registers itself, since a compiler will
// not give up its frame pointer, and copies `job`, a struct of words, to the top of the stack.
// (It borrows r9 too, so an interrupt handler that keeps a static base there must set it itself.)
// `registers` names r0 to r12 and lr, in that order; r0 to r7 allow 16-bit instructions. Operands
// follow the code: after MIDGE_DSP_FIELD(job, count), `[sp, %[count]]` is the copy of job.count.
// MIDGE_DSP_PART names a field of a field.
//
// The code may use `aim` and `fetch` (see Unrolled), and must purge the macros that it defines.
#define MIDGE_DSP_ROUTINE(job, registers, code, ...)                                       \
  register const void* job_address asm("r0") = &(job);                                     \
  asm volatile(MIDGE_DSP_ENTER " name_registers " registers "\n" code MIDGE_DSP_LEAVE      \
                               " .irp name, " registers "\n .unreq \\name\n .endr"         \
               : "+r"(job_address)                                                         \
               : [job_words] "i"(sizeof(job) / 4),                                         \
                 [first_words] "i"(sizeof(job) > 48 ? 8 : sizeof(job) / 4),                \
                 [more_words] "i"(sizeof(job) > 48 ? sizeof(job) / 4 - 8 : 0), __VA_ARGS__ \
               : "r1", "r2", "r3", "r12", "cc", "memory")

#define MIDGE_DSP_FIELD(job, name) [name] "i"(offsetof(__typeof__(job), name))
#define MIDGE_DSP_PART(job, field, name) [name] "i"(offsetof(__typeof__(job), field.name))

#define MIDGE_DSP_ENTER                                                                 \
  " push {r4-r11, lr}\n"                                                                \
  " .if %c[more_words]\n"                                                               \
  "   add r1, r0, #32\n"                                                                \
  "   ldm r1, {r1-r%c[more_words]}\n"                                                   \
  "   push {r1-r%c[more_words]}\n"                                                      \
  " .endif\n"                                                                           \
  " ldm r0, {r1-r%c[first_words]}\n"                                                    \
  " push {r1-r%c[first_words]}\n"                                                       \
  " .macro name_registers n0, n1, n2, n3, n4, n5, n6, n7, n8, n9, n10, n11, n12, n13\n" \
  "   \\n0 .req r0;  \\n1 .req r1;  \\n2 .req r2;    \\n3 .req r3;    \\n4 .req r4\n"   \
  "   \\n5 .req r5;  \\n6 .req r6;  \\n7 .req r7;    \\n8 .req r8;    \\n9 .req r9\n"   \
  "   \\n10 .req r10;  \\n11 .req r11;  \\n12 .req r12;  \\n13 .req lr\n"               \
  " .endm\n"                                                                            \
  " .macro aim entry, steps, step_bytes\n"                                              \
  "   ldr r0, [sp, \\entry]\n"                                                          \
  "   adr.w r1, \\steps\n"                                                              \
  "   movs r2, #\\step_bytes\n"                                                         \
  "   mla r0, r0, r2, r1\n"                                                             \
  "   orr r0, r0, #1\n"                                                                 \
  "   str r0, [sp, \\entry]\n"                                                          \
  " .endm\n"                                                                            \
  " .macro fetch register, base, offset, last\n"                                        \
  "   .if \\offset == \\last\n"                                                         \
  "     ldr \\register, [\\base, #\\offset]!\n"                                         \
  "   .else\n"                                                                          \
  "     ldr \\register, [\\base, #\\offset]\n"                                          \
  "   .endif\n"                                                                         \
  " .endm\n"

#define MIDGE_DSP_LEAVE                 \
  "\n add sp, sp, #4 * %c[job_words]\n" \
  " pop {r4-r11, lr}\n"                 \
  " .purgem name_registers; .purgem aim; .purgem fetch\n"

// Defines `unpack even, odd`, which widens the four bytes in `odd`. %[is_signed] describes them.
#define MIDGE_DSP_UNPACK               \
  " .macro unpack even, odd\n"         \
  "   .if %c[is_signed]\n"             \
  "     sxtb16 \\even, \\odd\n"        \
  "     sxtb16 \\odd, \\odd, ror #8\n" \
  "   .else\n"                         \
  "     uxtb16 \\even, \\odd\n"        \
  "     uxtb16 \\odd, \\odd, ror #8\n" \
  "   .endif\n"                        \
  " .endm\n"

namespace midge::arm_dsp {

// A loop of kSteps steps of equal size, which takes any count by skipping some in its first pass.
//
// A job's `entry` starts as skipped(count). `aim %[entry], first_step, step_bytes` turns it into
// the address that `ldr pc, [sp, %[entry]]` enters the loop at. It overwrites r0 to r2.
//
// Loads have constant offsets, as those that change their base do not pipeline. A pointer rests on
// the word before a pass's data, and `fetch register, pointer, offset, last` moves it on only at
// the last offset. So after the loop it is on the last word read.
template <int32_t kSteps>
struct Unrolled {
  static constexpr uint32_t skipped(int32_t count) { return (0U - count) % kSteps; }

  // How far before its data a pointer starts, if each step reads `step_bytes`.
  static constexpr uint32_t run_up(int32_t count, int32_t step_bytes) {
    return skipped(count) * step_bytes + 4;
  }
};

}  // namespace midge::arm_dsp
