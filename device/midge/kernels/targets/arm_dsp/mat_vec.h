// A vector of integers times 8-bit weights that are read in place.
#pragma once

#include <stdint.h>

#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/targets/arm_dsp/instructions.h"
#include "midge/kernels/targets/arm_dsp/routine.h"

namespace midge::arm_dsp {

template <class Types>
struct QuadMatVec : MatVec<Types> {
  static constexpr Isa kIsa = Isa::kArmDsp;
  static void add(const typename Types::Value* vector, int32_t zero,
                  const typename Types::Weight* weights, const MatrixBlock& block,
                  typename Types::Sum* sums);
};

// The loops add in 32 bits. That may wrap if the sums do, and otherwise must not overflow.
template <class Types>
constexpr int32_t kMostQuads = sizeof(typename Types::Sum) == 4 ? INT32_MAX : 120;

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
template <class Types, int kRows>
MIDGE_NOINLINE void dot_quads(const DotJob& job) {
  MIDGE_DSP_ROUTINE(
      job, "x, row0, row1, row2, x_odd, w0, w1, w2, x_even, t, offsets, sum0, sum1, sum2", "w2, w0",
      MIDGE_DSP_UNPACK R"(
    .macro products sum, w
      unpack t, \w
      smlad \sum, x_even, t, \sum
      smlad \sum, x_odd, \w, \sum
    .endm

    aim %[entry], .Lquads%=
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
      step .Lquads%=, (\at / 4 - 1)
      .if %c[value_bytes] == 2
        fetch_any x_odd, x, (2 * \at - 4), 64
        fetch_any offsets, x, (2 * \at), 64  @ These have no zero point, so its register is free.
      .else
        fetch_any x_odd, x, \at, 32
      .endif
      fetch_any w0, row0, \at, 32
      .if %c[rows] == 3
        fetch_any w1, row1, \at, 32
        early fetch_any w2, row2, \at, 32
      .endif
      .if %c[value_bytes] == 2
        pkhbt x_even, x_odd, offsets, lsl #16
        pkhtb x_odd, offsets, x_odd, asr #16
      .elseif %c[is_signed]
        sxtab16 x_even, offsets, x_odd
        sxtab16 x_odd, offsets, x_odd, ror #8
      .else
        uxtab16 x_even, offsets, x_odd
        uxtab16 x_odd, offsets, x_odd, ror #8
      .endif
      products sum0, w0
      .if %c[rows] == 3
        products sum1, w1
        late fetch_any w2, row2, \at, 32
        products sum2, w2
      .endif
    .endr
    ldr t, [sp, %[input_end]]
    cmp x, t
    bne .Lquads%=

    ldr x, [sp, %[sums]]
    ldr w0, [sp, %[stride]]
    ldr w1, [sp, %[advance]]
    ldr x_odd, [sp, %[sums_end]]
    .if %c[rows] == 3
      str sum1, [x, #4]
      str sum2, [x, #8]
    .endif
    str sum0, [x], #4 * %c[rows]
    str x, [sp, %[sums]]
    add row0, row0, w1
    cmp x, x_odd
    bne .Ltile%=
    .purgem unpack; .purgem products
  )",
      [rows] "i"(kRows), [value_bytes] "i"(sizeof(typename Types::Value)),
      [is_signed] "i"(int{kIsSigned<typename Types::Weight>}), MIDGE_DSP_FIELD(job, input),
      MIDGE_DSP_FIELD(job, input_end), MIDGE_DSP_FIELD(job, weights), MIDGE_DSP_FIELD(job, stride),
      MIDGE_DSP_FIELD(job, advance), MIDGE_DSP_FIELD(job, offsets), MIDGE_DSP_FIELD(job, sums),
      MIDGE_DSP_FIELD(job, sums_end), MIDGE_DSP_FIELD(job, entry));
}

// Adds `quads` quads, and not none, of each of `rows` rows.
template <class Types>
MIDGE_ALWAYS_INLINE void dot_rows(Address vector, int32_t zero, Address weights, int32_t quads,
                                  int32_t rows, int32_t stride, int32_t* sums) {
  using Loop = DotJob::Loop;
  constexpr int32_t kQuadBytes = 4 * sizeof(typename Types::Value);
  const int32_t run_up = Loop::run_up(quads, 4);
  const int32_t rewind = run_up + 4 * quads - 4;
  const int32_t in_threes = rows - rows % 3;
  DotJob job = {vector - Loop::run_up(quads, kQuadBytes),
                vector + quads * kQuadBytes - 4,
                weights - run_up,
                stride,
                3 * stride - rewind,
                in_each_half(-zero),
                sums,
                sums + in_threes,
                Loop::skipped(quads)};
  if (in_threes > 0) dot_quads<Types, 3>(job);
  if (in_threes == rows) return;
  job.weights += in_threes * stride;
  job.advance = stride - rewind;
  job.sums = job.sums_end;
  job.sums_end = sums + rows;
  dot_quads<Types, 1>(job);
}

template <class Types>
MIDGE_NOINLINE void QuadMatVec<Types>::add(const typename Types::Value* vector, int32_t zero,
                                           const typename Types::Weight* weights,
                                           const MatrixBlock& block, typename Types::Sum* sums) {
  const int32_t rows = block.rows;
  const int32_t stride = block.stride;
  weights += block.first;
  int32_t k = 0;
  if constexpr (sizeof(*sums) == 4) {
    k = block.depth & ~3;
    if (k > 0) dot_rows<Types>(address(vector), zero, address(weights), k / 4, rows, stride, sums);
  } else {
    while (zero == 0 && block.depth - k >= 4) {
      const int32_t quads = lesser((block.depth - k) / 4, kMostQuads<Types>);
      int32_t partials[kMatVecRows] = {};
      dot_rows<Types>(address(vector + k), 0, address(weights + k), quads, rows, stride, partials);
      for (int32_t row = 0; row < rows; ++row) {
        sums[row] = wrapping_add<int64_t>(sums[row], partials[row]);
      }
      k += 4 * quads;
    }
  }
  for (; k < block.depth; ++k) {
    for (int32_t row = 0; row < rows; ++row) {
      sums[row] = detail::add_product(sums[row], vector[k], zero, weights[row * stride + k]);
    }
  }
}
#endif

MIDGE_HEADER_OF(QuadMatVec)

}  // namespace midge::arm_dsp
