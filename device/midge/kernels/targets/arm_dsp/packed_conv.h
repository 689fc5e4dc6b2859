// Any int8 convolution, with packed weights.
#pragma once

#include <stdint.h>

#include "midge/kernels/targets/arm_dsp/packed_dense.h"
#include "midge/kernels/targets/arm_dsp/packed_filters.h"
#include "midge/kernels/targets/arm_dsp/patches.h"
#include "midge/kernels/targets/arm_dsp/routine.h"

namespace midge::arm_dsp {

struct PackedConv : ConvKernel<PackedConv, ConvInt8> {
  static constexpr Isa kIsa = Isa::kArmDsp;
  static constexpr bool kPacksWeights = true;

  static constexpr PackedFilters layout(const Params& p) { return {p, false}; }

  static bool accepts(const Params& p, const Constants& constants) {
    return layout(p).can_hold(p, constants);
  }
  static int64_t table_bytes(const Params& p) { return layout(p).bytes(); }
  static void pack(const Params& p, const Constants& constants, void* table) {
    layout(p).fill(p, constants, table);
  }
  static int64_t scratch_bytes(const Params& p) { return PatchLayout(p).scratch_bytes; }
  static int32_t pixels_in_flight(const Params& p) { return patches_in_flight(p); }
  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

#if MIDGE_BUILDS_ARM_DSP
// How far before the next block the loop leaves its pointer, which is on the last step's last word.
constexpr uint32_t kBeforeBlock = 4 + PackedFilters::kScalesBytes;

struct PackedPairsJob {
  using Loop = Unrolled<16>;  // Of steps.
  Address pair;
  Address pair_end;
  Address last_pair_end;
  Address blocks;
  int8_t* output;
  int8_t* last_output;   // That of the last block.
  int32_t last_channel;  // The first of the last block.
  int32_t pixel_bytes;
  int32_t pair_bytes;
  uint32_t run_up;  // From where the loop leaves the weights to where it next needs them.
  uint32_t entry;
};

// Widened pairs times a group's blocks. A tile is pixels a and b by the four channels of a block.
// Eight sums, four operands and two pointers are all the registers: 15 cycles for 16 products.
// More unrolling would outgrow the 1 KB flash cache of common chips.
template <Rounding kRounding>
MIDGE_NOINLINE void multiply_packed_pairs(const PackedPairsJob& job) {
  MIDGE_DSP_ROUTINE(job,
                    "x, w, xa, xb, w0, w1, "
                    "sum_a0, sum_a1, sum_a2, sum_a3, sum_b0, sum_b1, sum_b2, sum_b3",
                    "w1, w0", MIDGE_DSP_FINISH_PACKED R"(
    .macro products w, low, high
      smlad sum_a\high, xa, \w, sum_a\high
      smlad sum_b\high, xb, \w, sum_b\high
      sxtb16 \w, \w
      smlad sum_a\low, xa, \w, sum_a\low
      smlad sum_b\low, xb, \w, sum_b\low
    .endm
    .macro finish_both channel
      finish sum_a\channel, xa, xb, w0
      finish sum_b\channel, xa, xb, w0
    .endm

    aim %[entry], .Lsteps%=
    b .Lpair%=

    .p2align 2
  .Lsteps%=:
    .irp at, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128
      step .Lsteps%=, (\at / 8 - 1)
      fetch xa, x, (\at - 4), 128
      fetch xb, x, \at, 128
      fetch w0, w, (\at - 4), 128
      early fetch w1, w, \at, 128
      products w0, 0, 1
      late fetch w1, w, \at, 128
      products w1, 2, 3
    .endr
    ldr xa, [sp, %[pair_end]]
    cmp x, xa
    bne .Lsteps%=

    separate sum_a1, sum_a0
    separate sum_b1, sum_b0
    separate sum_a3, sum_a2
    separate sum_b3, sum_b2
    .irp channel, 0, 1, 2
      fetch_scales w, 4, \channel, xa, xb, w0
      finish_both \channel
    .endr
    fetch_scales w, 4, 3, xa, xb, w0
    ldr x, [sp, %[output]]
    early ldr w1, [sp, %[pixel_bytes]]
    finish_both 3
    late ldr w1, [sp, %[pixel_bytes]]
    add w1, w1, x
    adds xa, x, #4
    .irp channel, 0, 1, 2, 3
      strb sum_a\channel, [x, #\channel]
      strb sum_b\channel, [w1, #\channel]
    .endr
    ldr xb, [sp, %[last_output]]

    @ w is %[to_block] bytes before the next block, and xa is where its outputs go unless it is the last.
  .Lblock%=:
    str xa, [sp, %[output]]
    .irp channel, 0, 1, 2, 3
      ldr sum_a\channel, [w, #%c[to_block] + 4 * \channel]
    .endr
    ldr x, [sp, %[pair]]
    ldr w0, [sp, %[run_up]]
    early ldr w1, [sp, %[entry]]
    .irp channel, 0, 1, 2, 3
      mov sum_b\channel, sum_a\channel
    .endr
    subs w, w, w0
    late ldr w1, [sp, %[entry]]
    cmp xa, xb
    it ls
    bxls w1

    @ If channels are left over, a last block overlaps the one before.
    subs xa, xa, xb
    cmp xa, #4
    beq .Lnext_pair%=
    str xb, [sp, %[output]]
    bx w1

  .Lnext_pair%=:
    ldr xa, [sp, %[pair_end]]
    ldr w, [sp, %[last_pair_end]]
    ldr w0, [sp, %[pair_bytes]]
    early ldr w1, [sp, %[pixel_bytes]]
    cmp xa, w
    beq .Ldone%=
    add x, x, w0
    add xa, xa, w0
    late ldr w1, [sp, %[pixel_bytes]]
    add xb, xb, w1, lsl #1
    str x, [sp, %[pair]]
    str xa, [sp, %[pair_end]]
    str xb, [sp, %[last_output]]
  .Lpair%=:
    ldr xb, [sp, %[last_output]]
    ldr xa, [sp, %[last_channel]]
    ldr w, [sp, %[blocks]]
    subs xa, xb, xa
    b .Lblock%=

  .Ldone%=:
    .purgem finish; .purgem separate; .purgem fetch_scales; .purgem products; .purgem finish_both
  )",
                    [merged] "i"(kRounding), [to_block] "i"(kBeforeBlock),
                    MIDGE_OFFSET(BlockScales, shifts), MIDGE_DSP_FIELD(job, pair),
                    MIDGE_DSP_FIELD(job, pair_end), MIDGE_DSP_FIELD(job, last_pair_end),
                    MIDGE_DSP_FIELD(job, blocks), MIDGE_DSP_FIELD(job, output),
                    MIDGE_DSP_FIELD(job, last_output), MIDGE_DSP_FIELD(job, last_channel),
                    MIDGE_DSP_FIELD(job, pixel_bytes), MIDGE_DSP_FIELD(job, pair_bytes),
                    MIDGE_DSP_FIELD(job, run_up), MIDGE_DSP_FIELD(job, entry));
}

// The products that multiply_patches() needs.
template <Rounding kRounding>
class PackedProducts {
 public:
  PackedProducts(const Int8Params& p, const void* table, const void* scratch)
      : p_(p),
        layout_(PackedConv::layout(p)),
        table_(address(table)),
        group_bytes_(layout_.group_bytes()) {
    const uint32_t run_up = PackedPairsJob::Loop::run_up(layout_.steps(), 8);
    job_.pair = address(scratch) - run_up;
    job_.pair_end = address(scratch) + 8 * layout_.steps() - 4;
    job_.last_channel = layout_.group_channels() - PackedFilters::kChannels;
    job_.pixel_bytes = p.out_channels;
    job_.pair_bytes = kWideQuadBytes * PatchLayout(p).quads;
    job_.run_up = run_up - kBeforeBlock - PackedFilters::kStartBytes;
    job_.entry = PackedPairsJob::Loop::skipped(layout_.steps());
  }

  void multiply_pairs(int32_t group, int32_t pairs, int8_t* output) {
    job_.last_pair_end = job_.pair_end + (pairs - 1) * job_.pair_bytes;
    job_.blocks = table_ + group * group_bytes_ - kBeforeBlock;
    job_.last_output = output + job_.last_channel;
    multiply_packed_pairs<kRounding>(job_);
  }

  MIDGE_NOINLINE void multiply_one(int32_t group, const int8_t* patch, int8_t* output) const {
    multiply_packed_patch<kRounding>(
        packed_patch_job(p_, layout_, table_ + group * group_bytes_, patch, output));
  }

 private:
  const Int8Params& p_;
  PackedFilters layout_;
  Address table_;
  int32_t group_bytes_;
  PackedPairsJob job_;
};

template <Rounding kRounding>
MIDGE_NOINLINE void convolve_packed(const Int8Params& p, const int8_t* input, const void* table,
                                    int8_t* output, void* scratch) {
  PackedProducts<kRounding> products(p, table, scratch);
  multiply_patches(p, input, products, output, scratch);
}

inline void PackedConv::run(const Params& p, const int8_t* input, const int8_t* /*weights*/,
                            const int32_t* /*bias*/, const void* table, int8_t* output,
                            void* scratch) {
  if (packed_rounding(p) == Rounding::kMerged) {
    convolve_packed<Rounding::kMerged>(p, input, table, output, scratch);
  } else {
    convolve_packed<Rounding::kSigned>(p, input, table, output, scratch);
  }
  apply_clamp(p, output);
}
#endif

MIDGE_HEADER_OF(PackedConv)

}  // namespace midge::arm_dsp
