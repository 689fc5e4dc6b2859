// Int8 depthwise convolutions with any window, with the weights read in place.
#pragma once

#include <stdint.h>

#include "midge/kernels/arm_dsp/conv.h"
#include "midge/kernels/arm_dsp/requantize.h"
#include "midge/kernels/arm_dsp/routine.h"

namespace midge::arm_dsp {

// Scratch lists the taps that are inside the image, so that the inner loop knows nothing of rows,
// dilation or padding. Both offsets are in bytes.
struct TapOffsets {
  int32_t input;
  int32_t weights;
};

// One output channel for each input channel.
struct TapDepthwise : InPlaceKernel<TapDepthwise> {
  static bool accepts(const Params& p, const Constants& constants) {
    return p.out_channels == p.in_channels && p.out_channels >= 4 && only_shifts_right(constants);
  }
  static int64_t scratch_bytes(const Params& p) {
    return p.window.taps() * int64_t{sizeof(TapOffsets)};
  }
  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

// With a depth multiplier, each input channel is a group of an ordinary convolution. The table
// holds the weights in that order, after the scales.
struct MultipliedDepthwise : InPlaceKernel<MultipliedDepthwise> {
  static constexpr int32_t kMostWeights = 4096;  // The interpreter keeps them in RAM.

  static bool accepts(const Params& p, const Constants& constants) {
    return constants.known && p.out_channels > p.in_channels && PairConv::accepts(p, constants) &&
           int64_t{p.out_channels} * p.depth() <= kMostWeights;
  }
  static int64_t table_bytes(const Params& p) {
    return ScaleTable::bytes(p) + p.out_channels * p.depth();
  }
  static void pack(const Params& p, const Constants& constants, void* table) {
    ScaleTable::fill(p, constants, table);
    int8_t* weight = static_cast<int8_t*>(table) + ScaleTable::bytes(p);
    for (int32_t channel = 0; channel < p.out_channels; ++channel) {
      for (int32_t tap = 0; tap < p.window.taps(); ++tap) {
        *weight++ = constants.weight(tap * p.out_channels + channel);
      }
    }
  }
  static int64_t scratch_bytes(const Params& p) { return PairConv::scratch_bytes(p); }
  static int32_t pixels_in_flight(const Params& p) { return PairConv::pixels_in_flight(p); }
  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

#if MIDGE_BUILDS_ARM_DSP
struct TapJob {
  static constexpr int32_t kSteps = 8;
  Address input;
  Filters filters;
  int8_t* output;
  int8_t* output_end;
  Address taps;
  Address taps_end;
  uint32_t offsets;
  int32_t scale_step;
  int32_t addend;
  uint32_t entry;
};

// A multiple of four channels of one pixel, four at a time: 13 cycles for a tap.
MIDGE_NOINLINE inline void multiply_taps(const TapJob& job) {
  MIDGE_DSP_ROUTINE(
      job,
      "tap, input, weights, x, w, x_even, w_even, bias, offsets, taps_end, sum0, sum1, sum2, sum3",
      MIDGE_DSP_FINISH R"(
    aim %[entry], .Ltaps%=, 40
    ldr input, [sp, %[input]]
    ldr weights, [sp, %[weights]]
    ldr bias, [sp, %[bias]]
    ldr offsets, [sp, %[offsets]]
    ldr taps_end, [sp, %[taps_end]]
    b .Ltile%=

  .Lno_bias%=:
    .irp sum, sum0, sum1, sum2, sum3
      mov \sum, #0
    .endr
    b .Lstart%=

    .p2align 2
  .Ltaps%=:
    .irp at, 0, 8, 16, 24, 32, 40, 48, 56
      ldr x, [tap, #\at]
      ldr w, [tap, #\at + 4]
      ldr x, [input, x]
      ldr w, [weights, w]
      sxtab16 x_even, offsets, x
      sxtab16 x, offsets, x, ror #8
      sxtb16 w_even, w
      sxtb16 w, w, ror #8
      smlabb sum0, x_even, w_even, sum0
      smlabb sum1, x, w, sum1
      smlatt sum2, x_even, w_even, sum2
      smlatt sum3, x, w, sum3
    .endr
    adds tap, tap, #64
    cmp tap, taps_end
    bne .Ltaps%=

    ldr tap, [sp, %[scales]]
    ldr x_even, [sp, %[addend]]
    ldr x, [tap]
    ldrb w, [tap, #4]
    finish sum0, x, x_even, w
    ldr x, [tap, #5]
    ldrb w, [tap, #9]
    finish sum1, x, x_even, w
    ldr x, [tap, #10]
    ldrb w, [tap, #14]
    finish sum2, x, x_even, w
    ldr x, [tap, #15]
    ldrb w, [tap, #19]
    ldr w_even, [sp, %[scale_step]]
    finish sum3, x, x_even, w
    add tap, tap, w_even
    ldr x, [sp, %[output]]
    ldr w, [sp, %[output_end]]
    str tap, [sp, %[scales]]
    strb sum1, [x, #1]
    strb sum2, [x, #2]
    strb sum3, [x, #3]
    strb sum0, [x], #4
    str x, [sp, %[output]]
    adds input, input, #4
    adds weights, weights, #4
    cmp x, w
    beq .Ldone%=

  .Ltile%=:
    cmp bias, #0
    beq .Lno_bias%=
    ldm bias!, {sum0, sum1, sum2, sum3}
  .Lstart%=:
    ldr tap, [sp, %[taps]]
    ldr pc, [sp, %[entry]]

  .Ldone%=:
    .purgem finish
  )",
      [rounding] "i"(Rounding::kSigned),
      MIDGE_DSP_FIELD(job, input), [weights] "i"(offsetof(TapJob, filters.weights)),
      [bias] "i"(offsetof(TapJob, filters.bias)), [scales] "i"(offsetof(TapJob, filters.scales)),
      MIDGE_DSP_FIELD(job, output), MIDGE_DSP_FIELD(job, output_end), MIDGE_DSP_FIELD(job, taps),
      MIDGE_DSP_FIELD(job, taps_end), MIDGE_DSP_FIELD(job, offsets),
      MIDGE_DSP_FIELD(job, scale_step), MIDGE_DSP_FIELD(job, addend), MIDGE_DSP_FIELD(job, entry));
}

// Lists the taps in `rows` and `columns`, and points the job at them.
inline void list_taps(const Int8Params& p, Taps rows, Taps columns, TapOffsets* list, TapJob& job) {
  const Window& w = p.window;
  TapOffsets* end = list;
  for (int32_t row = rows.begin; row < rows.end; ++row) {
    for (int32_t column = columns.begin; column < columns.end; ++column) {
      *end++ = {(row * w.y.dilation * w.x.input + column * w.x.dilation) * p.in_channels,
                (row * w.x.kernel + column) * p.in_channels};
    }
  }
  job.entry = end != list ? Unrolled<TapJob::kSteps>::skipped(end - list) : TapJob::kSteps;
  job.taps = address(list) - job.entry * sizeof(TapOffsets);
  job.taps_end = address(end);
}

MIDGE_NOINLINE inline void convolve_by_taps(const Int8Params& p, const int8_t* input,
                                            const Filters& filters, int8_t* output, void* scratch) {
  const Window& w = p.window;
  const int32_t channels = p.out_channels;
  const auto same = [](Taps a, Taps b) { return a.begin == b.begin && a.end == b.end; };
  TapJob job;
  job.offsets = in_each_half(-p.input_zero);
  job.scale_step = 4 * ScaleTable::step(p);
  job.addend = output_addend(p.output_zero);
  const auto multiply = [&](Address corner, int32_t first, int32_t count) {
    job.input = corner + first;
    job.filters = filters.from(first, 1, ScaleTable::step(p));
    job.output = output + first;
    job.output_end = job.output + count;
    multiply_taps(job);
  };

  Taps listed_rows = {-1, -1};
  Taps listed_columns = {};
  for (int32_t batch = 0; batch < w.batches; ++batch, input += w.y.input * w.x.input * channels) {
    for (int32_t y = 0; y < w.y.output; ++y) {
      const Taps rows = w.y.taps(y);
      for (int32_t x = 0; x < w.x.output; ++x, output += channels) {
        const Taps columns = w.x.taps(x);
        if (!same(rows, listed_rows) || !same(columns, listed_columns)) {
          list_taps(p, rows, columns, static_cast<TapOffsets*>(scratch), job);
          listed_rows = rows;
          listed_columns = columns;
        }
        const Address corner =
            address(input) + (w.y.origin(y) * w.x.input + w.x.origin(x)) * channels;
        multiply(corner, 0, channels & ~3);
        if (channels % 4 != 0) multiply(corner, channels - 4, 4);
      }
    }
  }
}

inline void TapDepthwise::run(const Params& p, const int8_t* input, const int8_t* weights,
                              const int32_t* bias, const void* table, int8_t* output,
                              void* scratch) {
  convolve_by_taps(p, input, {weights, bias, static_cast<const uint8_t*>(table)}, output, scratch);
  apply_clamp(p, output);
}

inline void MultipliedDepthwise::run(const Params& p, const int8_t* input,
                                     const int8_t* /*weights*/, const int32_t* bias,
                                     const void* table, int8_t* output, void* scratch) {
  const int8_t* weights = static_cast<const int8_t*>(table) + ScaleTable::bytes(p);
  PairConv::run(p, input, weights, bias, table, output, scratch);
}
#endif

}  // namespace midge::arm_dsp
