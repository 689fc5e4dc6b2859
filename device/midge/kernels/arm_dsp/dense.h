// One patch times int8 weights that are read in place: a dense layer with a single row.
#pragma once

#include <stdint.h>

#include "midge/kernels/arm_dsp/patches.h"
#include "midge/kernels/arm_dsp/requantize.h"
#include "midge/kernels/arm_dsp/routine.h"

namespace midge::arm_dsp {

struct Dense : InPlaceKernel<Dense> {
  static bool accepts(const Params& p, const Constants& constants) {
    return is_one_patch(p) && p.depth() >= 4 && only_shifts_right(constants);
  }
  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

#if MIDGE_BUILDS_ARM_DSP
struct DotJob {
  using Loop = Unrolled<8>;  // Of quads.
  Address input;
  Address input_end;
  Address weights;
  int32_t depth;
  int32_t advance;  // From the end of the loop in one filter to its start in the next tile.
  uint32_t offsets;
  int32_t* sums;
  int32_t* sums_end;
  uint32_t entry;
};

// Sums the products of the whole quads, for kRows filters at a time. Each weight is used once, so
// widening it is half of the work: 19 cycles for 12 products.
template <int kRows>
MIDGE_NOINLINE void dot_quads(const DotJob& job) {
  MIDGE_DSP_ROUTINE(
      job, "x, row0, row1, row2, x_odd, w0, w1, w2, x_even, t, offsets, sum0, sum1, sum2",
      R"(
    .macro products sum, w
      sxtb16 t, \w
      sxtb16 \w, \w, ror #8
      smlad \sum, x_even, t, \sum
      smlad \sum, x_odd, \w, \sum
    .endm

    aim %[entry], .Lquads%=, (10 + 18 * %c[rows])
    ldr row0, [sp, %[weights]]
    ldr offsets, [sp, %[offsets]]
    ldr w0, [sp, %[depth]]
  .Ltile%=:
    add row1, row0, w0
    add row2, row1, w0
    mov sum0, #0
    mov sum1, #0
    mov sum2, #0
    ldr x, [sp, %[input]]
    ldr pc, [sp, %[entry]]

    .p2align 2
  .Lquads%=:
    .irp at, 4, 8, 12, 16, 20, 24, 28, 32
      fetch x_odd, x, \at, 32
      fetch w0, row0, \at, 32
      .if %c[rows] == 3
        fetch w1, row1, \at, 32
        fetch w2, row2, \at, 32
      .endif
      sxtab16 x_even, offsets, x_odd
      sxtab16 x_odd, offsets, x_odd, ror #8
      products sum0, w0
      .if %c[rows] == 3
        products sum1, w1
        products sum2, w2
      .endif
    .endr
    ldr t, [sp, %[input_end]]
    cmp x, t
    bne .Lquads%=

    ldr x, [sp, %[sums]]
    ldr w0, [sp, %[depth]]
    ldr w1, [sp, %[advance]]
    ldr w2, [sp, %[sums_end]]
    .if %c[rows] == 3
      str sum1, [x, #4]
      str sum2, [x, #8]
    .endif
    str sum0, [x], #4 * %c[rows]
    str x, [sp, %[sums]]
    add row0, row0, w1
    cmp x, w2
    bne .Ltile%=
    .purgem products
  )",
      [rows] "i"(kRows), MIDGE_DSP_FIELD(job, input), MIDGE_DSP_FIELD(job, input_end),
      MIDGE_DSP_FIELD(job, weights), MIDGE_DSP_FIELD(job, depth), MIDGE_DSP_FIELD(job, advance),
      MIDGE_DSP_FIELD(job, offsets), MIDGE_DSP_FIELD(job, sums), MIDGE_DSP_FIELD(job, sums_end),
      MIDGE_DSP_FIELD(job, entry));
}

// A run of output channels, as the model and the ScaleTable hold them.
struct Filters {
  const int8_t* weights;
  const int32_t* bias;  // May be null.
  const uint8_t* scales;

  Filters from(int32_t channel, int32_t depth, int32_t scale_step) const {
    return {weights + channel * depth, bias != nullptr ? bias + channel : nullptr,
            scales + channel * scale_step};
  }
};

// Writes `count` channels of one pixel. The depth is at least 4.
MIDGE_NOINLINE inline void multiply_patch(const Int8Params& p, const int8_t* patch, Filters filters,
                                          int32_t count, int8_t* output) {
  constexpr int32_t kMostSums = 18;
  const int32_t depth = p.depth();
  const int32_t quads = depth / 4;
  const int32_t scale_step = ScaleTable::step(p);
  const int32_t addend = output_addend(p.output_zero);
  const uint32_t run_up = DotJob::Loop::run_up(quads, 4);
  int32_t sums[kMostSums];
  DotJob job = {address(patch) - run_up,
                address(patch) + 4 * quads - 4,
                0,
                depth,
                0,
                in_each_half(-p.input_zero),
                sums,
                nullptr,
                DotJob::Loop::skipped(quads)};
  while (count > 0) {
    const int32_t rows = count >= 3 ? 3 : 1;
    const int32_t done = count >= kMostSums ? kMostSums : count - count % rows;
    job.weights = address(filters.weights) - run_up;
    job.advance = rows * depth - (4 * quads - 4) - run_up;
    job.sums_end = sums + done;
    rows == 3 ? dot_quads<3>(job) : dot_quads<1>(job);
    for (int32_t k = 4 * quads; k < depth; ++k) {
      const int32_t x = patch[k] - p.input_zero;
      for (int32_t i = 0; i < done; ++i) {
        sums[i] = wrapping_add(sums[i], x * filters.weights[i * depth + k]);
      }
    }
    const uint8_t* scale = filters.scales;
    for (int32_t i = 0; i < done; ++i, scale += scale_step) {
      const int32_t bias = filters.bias != nullptr ? filters.bias[i] : 0;
      *output++ = requantize(wrapping_add(sums[i], bias), scale, addend);
    }
    filters = filters.from(done, depth, scale_step);
    count -= done;
  }
}

inline void Dense::run(const Params& p, const int8_t* input, const int8_t* weights,
                       const int32_t* bias, const void* table, int8_t* output, void* /*scratch*/) {
  multiply_patch(p, input, {weights, bias, static_cast<const uint8_t*>(table)}, p.out_channels,
                 output);
  apply_clamp(p, output);
}
#endif

}  // namespace midge::arm_dsp
