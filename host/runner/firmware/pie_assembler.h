// Teaches LLVM's assembler, which has no PIE, the instructions of pie.def as macros. It goes before
// each source that is compiled for the ESP32-S3's board, so that the kernels are written with the
// real mnemonics and Espressif's assembler takes them as they are.
//
// There is a macro for each form of operands. pie_model.cpp draws where their bits lie.
#pragma once

__asm__(R"(
.irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  .set .Lpie_a\number, \number
  .set .Lpie_q\number, \number
.endr

.macro pie_none bits, nothing
  .byte (\bits) & 255, ((\bits) >> 8) & 255, ((\bits) >> 16) & 255
.endm
.macro pie_q bits, q
  pie_none (\bits+((.Lpie_\q>>1)<<20)+((.Lpie_\q&1)<<15))
.endm
.macro pie_q_a bits, q, a
  pie_q (\bits+(.Lpie_\a<<4)), \q
.endm
.macro pie_q_a_a bits, q, a, d
  pie_q_a (\bits+(.Lpie_\d<<8)), \q, \a
.endm
.macro pie_q_a_lane bits, q, a, lane
  pie_q_a (\bits+(\lane<<10)), \q, \a
.endm
.macro pie_q_a_zero bits, q, a, zero
  pie_check \zero, 1, 0, 0
  pie_q_a \bits, \q, \a
.endm
.macro pie_a_a_zero bits, d, a, zero
  pie_check \zero, 1, 0, 0
  pie_none (\bits+(.Lpie_\d<<8)+(.Lpie_\a<<4))
.endm

.macro pie_check value, unit, least, most
  .if ((\value) % \unit != 0) || ((\value) / \unit < \least) || ((\value) / \unit > \most)
    .error "a PIE instruction's immediate is out of range"
  .endif
.endm
.macro pie_step bits, q, a, step, unit
  pie_check \step, \unit, -128, 127
  pie_q_a (\bits+((((\step)/\unit)&127)<<8)+((((\step)/\unit)&128)<<15)), \q, \a
.endm
.irp unit, 4, 8, 16
  .macro pie_q_a_step\unit bits, q, a, step
    pie_step \bits, \q, \a, \step, \unit
  .endm
  .macro pie_a_step\unit bits, a, step
    pie_step \bits, q0, \a, \step, \unit
  .endm
.endr

.macro pie_q_x_y bits, q, x, y
  pie_q (\bits+(.Lpie_\x<<8)+((.Lpie_\y&3)<<11)+((.Lpie_\y>>2)<<14)), \q
.endm
.macro pie_x_y bits, x, y
  pie_q_x_y \bits, q0, \x, \y
.endm
.macro pie_x_y_lane bits, x, y, lane
  pie_q_x_y \bits, q\lane, \x, \y
.endm
.macro pie_w_q bits, w, q
  pie_q (\bits+(.Lpie_\w<<12)), \q
.endm
.macro pie_z_w_q bits, z, w, q
  pie_w_q (\bits+(.Lpie_\z<<4)), \w, \q
.endm
.macro pie_logic bits, q, x, y
  pie_q (\bits+((.Lpie_\x>>1)<<6)+((.Lpie_\x&1)<<4)+((.Lpie_\y>>1)<<10)+((.Lpie_\y&1)<<5)), \q
.endm

.macro pie_wide bits, q, a, x, y
  .set .Lpie_word, \bits + ((.Lpie_\q >> 1) << 24) + ((.Lpie_\q & 1) << 19) + (.Lpie_\a << 4)
  .set .Lpie_word, .Lpie_word + ((.Lpie_\x & 3) << 14) + (.Lpie_\x >> 2)
  .long .Lpie_word + ((.Lpie_\y >> 1) << 12) + ((.Lpie_\y & 1) << 23)
.endm
.macro pie_wide_a bits, q, a, d, x, y
  pie_wide (\bits+(.Lpie_\d<<8)), \q, \a, \x, \y
.endm
.macro pie_wide_step bits, q, a, step, x, y
  pie_check \step, 16, -32, 31
  pie_wide (\bits+((((\step)/16)&15)<<8)+((((\step)/16)&48)<<22)), \q, \a, \x, \y
.endm
)"
#define MIDGE_PIE(mnemonic, form, bits, action) \
  ".macro " mnemonic " operands:vararg\n pie_" #form " " #bits ", \\operands\n .endm\n"
#include "firmware/pie.def"
#undef MIDGE_PIE
);
