// The inner loop of convolutions that read 8-bit weights in place.
#pragma once

#include "midge/kernels/targets/arm_dsp/routine.h"

// A tile is pixels a and b of a widened pair by two filters, which leaves room to load a quad of
// all four at once: 19 cycles for 16 products.
#define MIDGE_DSP_PAIR_REGISTERS \
  "x, row0, row1, x0, x1, x2, x3, t, w0, w1, sum_a0, sum_b0, sum_a1, sum_b1"
#define MIDGE_DSP_PAIR_SHARING "w1, w0"

// Defines `pair_steps label`, the steps of a PairLoop, for weights that %[is_signed] describes. If
// the depth in x0 is not whole quads, `ragged_step` follows the loop: it reads each filter's last
// word and shifts out the weights that are done.
#define MIDGE_DSP_PAIR_MACROS                  \
  MIDGE_DSP_UNPACK                             \
  " .macro fetch_inputs at, last\n"            \
  "   fetch x0, x, (4 * \\at - 12), \\last\n"  \
  "   fetch x1, x, (4 * \\at - 8), \\last\n"   \
  "   fetch x2, x, (4 * \\at - 4), \\last\n"   \
  "   fetch x3, x, (4 * \\at), \\last\n"       \
  " .endm\n"                                   \
  " .macro products w, sum_a, sum_b\n"         \
  "   unpack t, \\w\n"                         \
  "   smlad \\sum_a, x0, t, \\sum_a\n"         \
  "   smlad \\sum_b, x1, t, \\sum_b\n"         \
  "   smlad \\sum_a, x2, \\w, \\sum_a\n"       \
  "   smlad \\sum_b, x3, \\w, \\sum_b\n"       \
  " .endm\n"                                   \
  " .macro ragged_step\n"                      \
  "   and x0, x0, #3\n"                        \
  "   rsb t, x0, #4\n"                         \
  "   lsls t, t, #3\n"                         \
  "   load_any w0, row0, x0\n"                 \
  "   load_any x1, row1, x0\n"                 \
  "   lsr w0, w0, t\n"                         \
  "   early lsr w1, x1, t\n"                   \
  "   late lsr x1, x1, t\n"                    \
  "   late push {x1}\n"                        \
  "   fetch_inputs 4, 0\n"                     \
  "   products w0, sum_a0, sum_b0\n"           \
  "   late pop {w1}\n"                         \
  "   products w1, sum_a1, sum_b1\n"           \
  " .endm\n"                                   \
  " .macro pair_steps label\n"                 \
  "   .irp at, 4, 8, 12, 16, 20, 24, 28, 32\n" \
  "     step \\label, (\\at / 4 - 1)\n"        \
  "     fetch_any w0, row0, \\at, 32\n"        \
  "     early fetch_any w1, row1, \\at, 32\n"  \
  "     fetch_inputs \\at, 128\n"              \
  "     products w0, sum_a0, sum_b0\n"         \
  "     late fetch_any w1, row1, \\at, 32\n"   \
  "     products w1, sum_a1, sum_b1\n"         \
  "   .endr\n"                                 \
  " .endm\n"

#define MIDGE_DSP_PURGE_PAIR_MACROS                                                \
  " .purgem unpack; .purgem fetch_inputs; .purgem products; .purgem ragged_step\n" \
  " .purgem pair_steps\n"

namespace midge::arm_dsp {

using PairLoop = Unrolled<8>;  // A step is a quad.

}  // namespace midge::arm_dsp
