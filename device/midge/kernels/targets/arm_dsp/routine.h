// The frame of the inner loops, which are in assembly for two reasons. They need all 14 registers.
// And on a Cortex-M4 a run of N loads and stores takes N + 1 cycles, so the order matters.
//
// Two compiler flags take something away from a routine. It then runs more slowly, but with the
// same tables and results:
//
// - A build may reserve r9, as position-independent firmware does for the base of its data. No
//   macro says so. The routine therefore asks the compiler for a spare high register, and uses r9
//   only if that is the one it gets. Otherwise two of its names share one register.
// - A build may forbid unaligned access. `load_any` then reads a byte at a time where it must.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/kernels/core/job_layout.h"
#include "midge/kernels/targets/arm_dsp/instructions.h"

// The whole body of a MIDGE_NOINLINE function. It saves most registers itself, since a compiler
// will not give up its frame pointer, and copies `job`, a struct of words, to the top of the stack.
//
// `registers` names r0 to r12 and lr, in that order; r0 to r7 allow 16-bit instructions. `sharing`
// is two of those names: without r9, the first has no register of its own and uses the second's.
// Operands follow the code: after MIDGE_DSP_FIELD(job, count), `[sp, %[count]]` is the copy of
// job.count. MIDGE_DSP_PART names a field of a field.
//
// The code must purge the macros that it defines, and may use these:
//
//   early INSTRUCTION         Is assembled only if every name has a register of its own.
//   late INSTRUCTION          Is assembled only if not. It is the same load, where it is needed.
//   load_any to, base, offset Loads a word at any alignment. It may change the flags.
//   aim, step, fetch, fetch_any   See Unrolled.
#define MIDGE_DSP_ROUTINE(job, registers, sharing, code, ...)                                      \
  MIDGE_JOB_POINTER(const void, job_address) = &(job);                                             \
  uint32_t spare_register;                                                                         \
  asm volatile(MIDGE_DSP_MACROS MIDGE_DSP_ENTER " name_registers " sharing ", " registers          \
                                                "\n" code MIDGE_DSP_LEAVE " .irp name, " registers \
                                                "\n .unreq \\name\n .endr"                         \
               : "+r"(job_address), [spare] "=&h"(spare_register)                                  \
               : [job_words] "i"(sizeof(job) / 4),                                                 \
                 [more_words] "i"(sizeof(job) > 32 ? sizeof(job) / 4 - 7 : 2), __VA_ARGS__         \
               : "r1", "r2", "r3", "r8", "r12", "lr", "cc", "memory")

#define MIDGE_DSP_FIELD(job, name) MIDGE_OFFSET(__typeof__(job), name)
#define MIDGE_DSP_PART(job, field, name) [name] "i"(offsetof(__typeof__(job), field.name))

// clang-format off
#define MIDGE_DSP_ENTER                      \
  MIDGE_SWAP_JOB                             \
  " .ifc %[spare], r9\n"                     \
  "   .set .Lhas_r9, 1\n"                    \
  " .else\n"                                 \
  "   .set .Lhas_r9, 0\n"                    \
  " .endif\n"                                \
  " push {r4-r7, r10, r11}\n"                \
  " .if %c[job_words] <= 8 + 4 * .Lhas_r9\n" \
  "   ldm r0, {r1-r%c[job_words]}\n"         \
  "   push {r1-r%c[job_words]}\n"            \
  " .else\n"                                 \
  "   add r1, r0, #28\n"                     \
  "   ldm r1, {r1-r%c[more_words]}\n"        \
  "   push {r1-r%c[more_words]}\n"           \
  "   ldm r0, {r1-r7}\n"                     \
  "   push {r1-r7}\n"                        \
  " .endif\n"

#define MIDGE_DSP_LEAVE                                                               \
  " add sp, sp, #4 * %c[job_words]\n"                                                 \
  " pop {r4-r7, r10, r11}\n"                                                          \
  MIDGE_SWAP_JOB                                                                      \
  " .irp macro, name_registers, early, late, load_any, fetch, fetch_any, aim, step\n" \
  "   .purgem \\macro\n"                                                              \
  " .endr\n"

// An assembler refuses to move back, so the two moves of `step` pass only if neither goes anywhere.
#define MIDGE_DSP_MACROS                                               \
  " .macro name_registers guest, host, names:vararg\n"                 \
  "   .set .Lnext, 0\n"                                                \
  "   .irp name, \\names\n"                                            \
  "     .set .Lis_guest, 0\n"                                          \
  "     .ifc \\name, \\guest\n"                                        \
  "       .set .Lis_guest, 1 - .Lhas_r9\n"                             \
  "     .endif\n"                                                      \
  "     .if .Lis_guest == 0\n"                                         \
  "       .if .Lnext == 13 || (.Lnext == 9 && .Lhas_r9 == 0)\n"        \
  "         .set .Lnext, .Lnext + 1\n"                                 \
  "       .endif\n"                                                    \
  "       .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14\n" \
  "         .if \\number == .Lnext\n"                                  \
  "           \\name .req r\\number\n"                                 \
  "         .endif\n"                                                  \
  "       .endr\n"                                                     \
  "       .set .Lnext, .Lnext + 1\n"                                   \
  "     .endif\n"                                                      \
  "   .endr\n"                                                         \
  "   .if .Lhas_r9 == 0\n"                                             \
  "     \\guest .req \\host\n"                                         \
  "   .endif\n"                                                        \
  " .endm\n"                                                           \
  " .macro early instruction:vararg\n"                                 \
  "   .if .Lhas_r9\n"                                                  \
  "     \\instruction\n"                                               \
  "   .endif\n"                                                        \
  " .endm\n"                                                           \
  " .macro late instruction:vararg\n"                                  \
  "   .if .Lhas_r9 == 0\n"                                             \
  "     \\instruction\n"                                               \
  "   .endif\n"                                                        \
  " .endm\n"                                                           \
  " .macro fetch to, base, offset, last\n"                             \
  "   .if \\offset == \\last\n"                                        \
  "     ldr \\to, [\\base, #\\offset]!\n"                              \
  "   .else\n"                                                         \
  "     ldr \\to, [\\base, #\\offset]\n"                               \
  "   .endif\n"                                                        \
  " .endm\n"                                                           \
  " .macro aim entry, steps\n"                                         \
  "   ldr r0, [sp, \\entry]\n"                                         \
  "   adr.w r1, \\steps\n"                                             \
  "   movw r2, #:lower16:(\\steps\\()_second - \\steps)\n"             \
  "   mla r0, r0, r2, r1\n"                                            \
  "   orr r0, r0, #1\n"                                                \
  "   str r0, [sp, \\entry]\n"                                         \
  " .endm\n"                                                           \
  " .macro step steps, index\n"                                        \
  "   .if \\index == 1\n"                                              \
  "     \\steps\\()_second:\n"                                         \
  "   .elseif \\index > 1\n"                                           \
  "     9:\n"                                                          \
  "     .org \\steps + \\index * (\\steps\\()_second - \\steps)\n"     \
  "     .org 9b\n"                                                     \
  "   .endif\n"                                                        \
  " .endm\n"                                                           \
  MIDGE_DSP_LOAD_ANY

#ifdef __ARM_FEATURE_UNALIGNED
#define MIDGE_DSP_LOAD_ANY                     \
  " .macro load_any to, base, offset\n"        \
  "   ldr \\to, [\\base, \\offset]\n"          \
  " .endm\n"                                   \
  " .macro fetch_any to, base, offset, last\n" \
  "   fetch \\to, \\base, \\offset, \\last\n"  \
  " .endm\n"
#else
// No routine loads into r12 or lr this way.
#define MIDGE_DSP_LOAD_ANY                     \
  " .macro load_any to, base, offset\n"        \
  "   add.w \\to, \\base, \\offset\n"          \
  "   tst \\to, #3\n"                          \
  "   itt eq\n"                                \
  "   ldreq.w \\to, [\\to]\n"                  \
  "   beq.w 8f\n"                              \
  "   push {r12, lr}\n"                        \
  "   ldrb r12, [\\to]\n"                      \
  "   .irp byte, 1, 2, 3\n"                    \
  "     ldrb lr, [\\to, #\\byte]\n"            \
  "     orr r12, r12, lr, lsl #8 * \\byte\n"   \
  "   .endr\n"                                 \
  "   mov \\to, r12\n"                         \
  "   pop {r12, lr}\n"                         \
  " 8:\n"                                      \
  " .endm\n"                                   \
  " .macro fetch_any to, base, offset, last\n" \
  "   load_any \\to, \\base, #\\offset\n"      \
  "   .if \\offset == \\last\n"                \
  "     add \\base, \\base, #\\offset\n"       \
  "   .endif\n"                                \
  " .endm\n"
#endif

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
// clang-format on

namespace midge::arm_dsp {

// A loop of kSteps steps of equal size, which takes any count by skipping some in its first pass.
//
// The loop has a label, and each step starts with `step label, index`, which has the assembler
// check its place. A job's `entry` starts as skipped(count). `aim %[entry], label` turns it into
// the address that `ldr pc, [sp, %[entry]]` enters the loop at. It overwrites r0 to r2.
//
// Loads have constant offsets, as those that change their base do not pipeline. A pointer rests on
// the word before a pass's data, and `fetch register, pointer, offset, last` moves it on only at
// the last offset. So after the loop it is on the last word read. `fetch_any` is the same for a
// pointer of any alignment.
template <int32_t kSteps>
struct Unrolled {
  static constexpr uint32_t skipped(int32_t count) { return (0U - count) % kSteps; }

  // How far before its data a pointer starts, if each step reads `step_bytes`.
  static constexpr uint32_t run_up(int32_t count, int32_t step_bytes) {
    return skipped(count) * step_bytes + 4;
  }
};

}  // namespace midge::arm_dsp
