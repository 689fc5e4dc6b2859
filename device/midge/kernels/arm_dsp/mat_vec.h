// An int8 vector times int8 weights that are read in place.
#pragma once

#include <stdint.h>

#include "midge/kernels/arm_dsp/instructions.h"
#include "midge/kernels/arm_dsp/routine.h"
#include "midge/kernels/mat_vec.h"

namespace midge::arm_dsp {

struct MatVecInt8 : MatVec<ConvInt8> {
  static constexpr Isa kIsa = Isa::kArmDsp;
  static void add(const int8_t* vector, int32_t zero, const int8_t* weights,
                  const MatrixBlock& block, int32_t* sums);
};

#if MIDGE_BUILDS_ARM_DSP
struct DotJob {
  using Loop = Unrolled<8>;  // Of quads.
  Address input;
  Address input_end;
  Address weights;
  int32_t stride;
  int32_t advance;  // From the end of the loop in one row to its start in the next tile.
  uint32_t offsets;
  int32_t* sums;
  int32_t* sums_end;
  uint32_t entry;
};

// Adds the products of the whole quads, for kRows rows at a time. Each weight is used once, so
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
    ldr x, [sp, %[sums]]
    ldr row0, [sp, %[weights]]
    ldr offsets, [sp, %[offsets]]
    ldr w0, [sp, %[stride]]
  .Ltile%=:
    add row1, row0, w0
    add row2, row1, w0
    ldr sum0, [x]
    .if %c[rows] == 3
      ldr sum1, [x, #4]
      ldr sum2, [x, #8]
    .endif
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
    ldr w0, [sp, %[stride]]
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
      MIDGE_DSP_FIELD(job, weights), MIDGE_DSP_FIELD(job, stride), MIDGE_DSP_FIELD(job, advance),
      MIDGE_DSP_FIELD(job, offsets), MIDGE_DSP_FIELD(job, sums), MIDGE_DSP_FIELD(job, sums_end),
      MIDGE_DSP_FIELD(job, entry));
}

inline void MatVecInt8::add(const int8_t* vector, int32_t zero, const int8_t* weights,
                            const MatrixBlock& block, int32_t* sums) {
  const int32_t quads = block.depth / 4;
  const int32_t rows = block.rows;
  const int32_t stride = block.stride;
  weights += block.first;
  if (quads > 0) {
    const int32_t run_up = DotJob::Loop::run_up(quads, 4);
    const int32_t rewind = run_up + 4 * quads - 4;
    const int32_t in_threes = rows - rows % 3;
    DotJob job = {address(vector) - run_up,
                  address(vector) + 4 * quads - 4,
                  address(weights) - run_up,
                  stride,
                  3 * stride - rewind,
                  in_each_half(-zero),
                  sums,
                  sums + in_threes,
                  DotJob::Loop::skipped(quads)};
    if (in_threes > 0) dot_quads<3>(job);
    if (in_threes < rows) {
      job.weights += in_threes * stride;
      job.advance = stride - rewind;
      job.sums = job.sums_end;
      job.sums_end = sums + rows;
      dot_quads<1>(job);
    }
  }
  for (int32_t k = 4 * quads; k < block.depth; ++k) {
    const int32_t x = vector[k] - zero;
    for (int32_t row = 0; row < rows; ++row) {
      sums[row] = wrapping_add(sums[row], x * weights[row * stride + k]);
    }
  }
}
#endif

}  // namespace midge::arm_dsp
