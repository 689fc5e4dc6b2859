// One patch times packed int8 weights: a dense layer with a single row.
#pragma once

#include <stdint.h>

#include "midge/kernels/targets/arm_dsp/packed_filters.h"
#include "midge/kernels/targets/arm_dsp/patches.h"
#include "midge/kernels/targets/arm_dsp/routine.h"

// Adds two macros to `finish`: `separate` takes a low channel's sum out of a high one's, and
// `fetch_scales` loads a channel's part of the BlockScales that are `at` bytes after `scales`.
// The routine has the operand MIDGE_OFFSET(BlockScales, shifts).
#define MIDGE_DSP_FINISH_PACKED                                         \
  MIDGE_DSP_FINISH                                                      \
  " .macro separate high, low\n"                                        \
  "   sub \\high, \\high, \\low\n"                                      \
  "   .if %c[merged] == 0\n"                                            \
  "     asr \\high, \\high, #8\n"                                       \
  "   .endif\n"                                                         \
  " .endm\n"                                                            \
  " .macro fetch_scales scales, at, channel, mantissa, addend, shift\n" \
  "   ldr \\mantissa, [\\scales, #\\at + 8 * \\channel]\n"              \
  "   ldr \\addend, [\\scales, #\\at + 8 * \\channel + 4]\n"            \
  "   ldrb \\shift, [\\scales, #\\at + %c[shifts] + \\channel]\n"       \
  " .endm\n"

namespace midge::arm_dsp {

struct PackedDense : ConvKernel<PackedDense, ConvInt8> {
  static constexpr Isa kIsa = Isa::kArmDsp;
  static constexpr bool kPacksWeights = true;

  static constexpr PackedFilters layout(const Params& p) { return {p, !p.per_channel}; }

  static bool accepts(const Params& p, const Constants& constants) {
    return is_one_patch(p) && layout(p).can_hold(p, constants);
  }
  static int64_t table_bytes(const Params& p) { return layout(p).bytes(); }
  static void pack(const Params& p, const Constants& constants, void* table) {
    layout(p).fill(p, constants, table);
  }
  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

#if MIDGE_BUILDS_ARM_DSP
MIDGE_ASSERT_STARTS_WITH(BlockScales, factors[0].mantissa, factors[0].addend, factors[1].mantissa);

struct PackedPatchJob {
  using Loop = Unrolled<8>;  // Of quads.
  Address input;
  Address input_end;
  Address block;
  Address scales;
  int8_t* output;
  int8_t* last_output;  // That of the last block.
  uint32_t run_up;      // Of the steps, from the start of their block.
  int32_t block_bytes;
  int32_t scales_step;
  uint32_t offsets;
  int32_t tail_bytes;  // The inputs after the whole quads.
  uint32_t entry;
};

// A block at a time: 20 cycles for 16 products.
template <Rounding kRounding>
MIDGE_NOINLINE void multiply_packed_patch(const PackedPatchJob& job) {
  MIDGE_DSP_ROUTINE(
      job,
      "x, w, x_odd, w0, w1, w2, w3, x_even, offsets, x_end, "
      "sum0, sum1, sum2, sum3",
      "x_end, w0", MIDGE_DSP_FINISH_PACKED R"(
    .macro fetch_weights at, last
      fetch w0, w, (\at - 12), \last
      fetch w1, w, (\at - 8), \last
      fetch w2, w, (\at - 4), \last
      fetch w3, w, (\at), \last
    .endm
    .macro products x, w, low, high
      smlad \high, \x, \w, \high
      sxtb16 \w, \w
      smlad \low, \x, \w, \low
    .endm
    .macro quad
      products x_even, w0, sum0, sum1
      products x_even, w1, sum2, sum3
      products x_odd, w2, sum0, sum1
      products x_odd, w3, sum2, sum3
    .endm

    aim %[entry], .Lquads%=
    ldr offsets, [sp, %[offsets]]
    early ldr x_end, [sp, %[input_end]]
    ldr w, [sp, %[block]]
    ldr w0, [sp, %[run_up]]
    ldr w1, [sp, %[block_bytes]]
    b .Lblock%=

    @ The last 1 to 3 inputs: read the last word, and shift out what is done. After a single one,
    @ the block has no odd step.
  .Ltail%=:
    load_any x_odd, x, w3
    rsb w0, w3, #4
    lsls w0, w0, #3
    lsrs x_odd, x_odd, w0
    sxtab16 x_even, offsets, x_odd
    sxtab16 x_odd, offsets, x_odd, ror #8
    cmp w3, #1
    it eq
    moveq x_odd, #0
    fetch_weights 16, 0
    quad
    b .Lfinish%=

    .p2align 2
  .Lquads%=:
    .irp at, 4, 8, 12, 16, 20, 24, 28, 32
      step .Lquads%=, (\at / 4 - 1)
      fetch_any x_odd, x, \at, 32
      fetch_weights (4 * \at), 128
      sxtab16 x_even, offsets, x_odd
      sxtab16 x_odd, offsets, x_odd, ror #8
      quad
    .endr
    late ldr x_end, [sp, %[input_end]]
    cmp x, x_end
    bne .Lquads%=
    ldr w3, [sp, %[tail_bytes]]
    cmp w3, #0
    bne .Ltail%=

  .Lfinish%=:
    separate sum1, sum0
    separate sum3, sum2
    ldr x, [sp, %[scales]]
    ldr w, [sp, %[scales_step]]
    fetch_scales x, 0, 0, w0, w1, w2
    fetch_scales x, 0, 1, w3, x_even, x_odd
    finish sum0, w0, w1, w2
    finish sum1, w3, x_even, x_odd
    add w, w, x
    str w, [sp, %[scales]]
    fetch_scales x, 0, 2, w0, w1, w2
    fetch_scales x, 0, 3, w3, x_even, x_odd
    finish sum2, w0, w1, w2
    finish sum3, w3, x_even, x_odd
    ldr x, [sp, %[output]]
    ldr w2, [sp, %[last_output]]
    ldr w, [sp, %[block]]
    ldr w0, [sp, %[run_up]]
    ldr w1, [sp, %[block_bytes]]
    strb sum1, [x, #1]
    strb sum2, [x, #2]
    strb sum3, [x, #3]
    strb sum0, [x], #4
    cmp x, w2
    bhi .Lpast_last%=
  .Lnext%=:
    str x, [sp, %[output]]
  .Lblock%=:
    ldr sum0, [w]
    ldr sum1, [w, #4]
    ldr sum2, [w, #8]
    ldr sum3, [w, #12]
    add w1, w1, w
    sub w, w, w0
    str w1, [sp, %[block]]
    ldr x, [sp, %[input]]
    ldr pc, [sp, %[entry]]

  .Lpast_last%=:
    subs w3, x, w2
    mov x, w2
    cmp w3, #4
    bne .Lnext%=
    .purgem finish; .purgem separate; .purgem fetch_scales
    .purgem fetch_weights; .purgem products; .purgem quad
  )",
      [merged] "i"(kRounding), MIDGE_OFFSET(BlockScales, shifts), MIDGE_DSP_FIELD(job, input),
      MIDGE_DSP_FIELD(job, input_end), MIDGE_DSP_FIELD(job, block), MIDGE_DSP_FIELD(job, scales),
      MIDGE_DSP_FIELD(job, output), MIDGE_DSP_FIELD(job, last_output), MIDGE_DSP_FIELD(job, run_up),
      MIDGE_DSP_FIELD(job, block_bytes), MIDGE_DSP_FIELD(job, scales_step),
      MIDGE_DSP_FIELD(job, offsets), MIDGE_DSP_FIELD(job, tail_bytes), MIDGE_DSP_FIELD(job, entry));
}

// The job of multiplying a patch by the group that starts at `blocks`.
MIDGE_ALWAYS_INLINE PackedPatchJob packed_patch_job(const Int8Params& p,
                                                    const PackedFilters& layout, Address blocks,
                                                    const int8_t* patch, int8_t* output) {
  using Loop = PackedPatchJob::Loop;
  const int32_t quads = p.depth() / 4;
  return {address(patch) - Loop::run_up(quads, 4),
          address(patch) + 4 * quads - 4,
          blocks,
          blocks + (layout.shares_scales() ? layout.group_bytes() : layout.scales_offset()),
          output,
          output + layout.group_channels() - PackedFilters::kChannels,
          Loop::run_up(quads, 16) - PackedFilters::kStartBytes,
          layout.block_bytes(),
          layout.shares_scales() ? 0 : layout.block_bytes(),
          in_each_half(-p.input_zero),
          p.depth() % 4,
          Loop::skipped(quads)};
}

inline void PackedDense::run(const Params& p, const int8_t* input, const int8_t* /*weights*/,
                             const int32_t* /*bias*/, const void* table, int8_t* output,
                             void* /*scratch*/) {
  const PackedPatchJob job = packed_patch_job(p, layout(p), address(table), input, output);
  if (packed_rounding(p) == Rounding::kMerged) {
    multiply_packed_patch<Rounding::kMerged>(job);
  } else {
    multiply_packed_patch<Rounding::kSigned>(job);
  }
  apply_clamp(p, output);
}
#endif

MIDGE_HEADER_OF(PackedDense)

}  // namespace midge::arm_dsp
