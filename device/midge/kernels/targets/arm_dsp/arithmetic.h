// Sums and products of int8 tensors.
#pragma once

#include <stdint.h>

#include "midge/kernels/elementwise/arithmetic.h"
#include "midge/kernels/targets/arm_dsp/requantize.h"
#include "midge/kernels/targets/arm_dsp/routine.h"

namespace midge::arm_dsp {

struct AddInt8 : BinaryKernel<QuantizedAdd<int8_t>> {
  static constexpr Isa kIsa = Isa::kArmDsp;

  static bool accepts(const Params& p) {
    const Multiplier a = p.op.a.multiplier;
    const Multiplier b = p.op.b.multiplier;
    return p.shape.step(0) == 1 && p.shape.step(1) == 1 && p.op.output.multiplier.shift < 0 &&
           (is_half(a) ? is_half(b) || b.shift < 0 : is_half(b) && a.shift < 0);
  }
  static void run(const Params& p, const int8_t* a, const int8_t* b, int8_t* output);
};

struct MultiplyInt8 : BinaryKernel<QuantizedMultiply<int8_t>> {
  static constexpr Isa kIsa = Isa::kArmDsp;

  static bool accepts(const Params& p) {
    return p.shape.step(0) + p.shape.step(1) > 0 && p.op.output.multiplier.shift < 0;
  }
  static void run(const Params& p, const int8_t* a, const int8_t* b, int8_t* output);
};

#if MIDGE_BUILDS_ARM_DSP
// The coarse input has the larger scale, and its term is exactly (x - zero) << 19. With
// v = (y - zero) << 21, the fine one's is (SMMLAR(v, M, 2^(s-1)) - (v < 0)) >> s.
struct AddJob {
  const int8_t* coarse;
  const int8_t* fine;
  int8_t* output;
  int8_t* output_end;
  int32_t fine_offset;
  int32_t fine_mantissa;
  int32_t fine_half;
  int32_t fine_shift;
  int32_t bias;
  int32_t mantissa;
  int32_t addend;
  int32_t shift;
};
// They are in the order of the routine's registers, from the third on.
MIDGE_ASSERT_STARTS_WITH(AddJob, coarse, fine, output, output_end, fine_offset, fine_mantissa,
                         fine_half, fine_shift, bias, mantissa, addend, shift);

// A multiple of four elements, and not none. Each takes 13 cycles with kMerged.
template <Rounding kRounding>
MIDGE_NOINLINE void add_quads(const AddJob& job) {
  MIDGE_DSP_ROUTINE(job,
                    "x, y, coarse, fine, output, t, fine_offset, fine_mantissa, "
                    "fine_half, fine_shift, bias, mantissa, addend, shift",
                    "shift, y", MIDGE_DSP_FINISH R"(
    early ldm sp, {r2-r12, lr}
    late ldm sp, {r2-r8, r10-r12, lr}
  1:
    .irp at, 0, 1, 2, 3
      ldrsb x, [coarse, #\at]
      ldrsb y, [fine, #\at]
      .if \at == 3
        adds coarse, coarse, #4
        adds fine, fine, #4
      .endif
      add y, fine_offset, y, lsl #21
      smmlar t, y, fine_mantissa, fine_half
      add t, t, y, asr #31
      asr t, t, fine_shift
      add x, bias, x, lsl #19
      add x, x, t
      late ldr shift, [sp, %[shift]]
      finish x, mantissa, addend, shift
      strb x, [output, #\at]
    .endr
    ldr t, [sp, %[output_end]]
    adds output, output, #4
    cmp output, t
    bne 1b
    .purgem finish
  )",
                    [merged] "i"(kRounding), MIDGE_DSP_FIELD(job, output_end),
                    MIDGE_DSP_FIELD(job, shift));
}

inline void AddInt8::run(const Params& p, const int8_t* a, const int8_t* b, int8_t* output) {
  const bool a_is_coarse = is_half(p.op.a.multiplier);
  const auto& coarse = a_is_coarse ? p.op.a : p.op.b;
  const auto& fine = a_is_coarse ? p.op.b : p.op.a;
  // Just below a half gives the same terms as a half does, and has a shift.
  const Multiplier by = is_half(fine.multiplier) ? Multiplier{INT32_MAX, -1} : fine.multiplier;

  const Requantize<int8_t>& last = p.op.output;
  const bool merged = last.clamp.min >= last.zero && can_merge(last.multiplier, 0);
  const Finish finish = finish_for(merged ? Rounding::kMerged : Rounding::kSigned, last.multiplier,
                                   last.zero, coarse.zero * -(1 << 19), 0);
  const int32_t count = p.shape.row_length();
  const int32_t whole = count & ~3;
  for_each_row(p, a, b, output, [&](const int8_t* x, const int8_t* y, int8_t* row) {
    if (whole > 0) {
      const AddJob job = {
          a_is_coarse ? x : y, a_is_coarse ? y : x,  row,       row + whole, fine.zero * -(1 << 21),
          by.mantissa,         1 << (-by.shift - 1), -by.shift, finish.bias, finish.mantissa,
          finish.addend,       finish.shift};
      merged ? add_quads<Rounding::kMerged>(job) : add_quads<Rounding::kSigned>(job);
      apply_clamp(last.clamp, row, whole);
    }
    for (int32_t i = whole; i < count; ++i) row[i] = p.op(x[i], y[i]);
  });
}

// `a` advances along the row, and `b` does unless kRepeatsB.
template <bool kRepeatsB>
MIDGE_NOINLINE void multiply_row(const int8_t* a, int32_t a_zero, const int8_t* b, int32_t b_zero,
                                 const Requantize<int8_t>& last, int32_t count, int8_t* output) {
  const Finish finish = finish_for(Rounding::kSigned, last.multiplier, last.zero, 0, 0);
  const uint32_t a_offsets = in_each_half(-a_zero);
  [[maybe_unused]] const uint32_t b_offsets = in_each_half(-b_zero);
  uint32_t b_even = kRepeatsB ? in_each_half(*b - b_zero) : 0;
  uint32_t b_odd = b_even;
  const int8_t* const end = a + count;
  for (const int8_t* last_quad = a + (count & ~3); a != last_quad; a += 4, output += 4) {
    const uint32_t quad = load(a);
    if constexpr (!kRepeatsB) {
      b_odd = load(b);
      b_even = even_bytes(b_odd, b_offsets);
      b_odd = odd_bytes(b_odd, b_offsets);
      b += 4;
    }
    const uint32_t even = even_bytes(quad, a_offsets);
    const uint32_t odd = odd_bytes(quad, a_offsets);
    output[0] = requantize(low_half(even) * low_half(b_even), finish);
    output[1] = requantize(low_half(odd) * low_half(b_odd), finish);
    output[2] = requantize(high_half(even) * high_half(b_even), finish);
    output[3] = requantize(high_half(odd) * high_half(b_odd), finish);
  }
  for (; a != end; ++a, b += kRepeatsB ? 0 : 1) {
    *output++ = requantize((*a - a_zero) * (*b - b_zero), finish);
  }
}

inline void MultiplyInt8::run(const Params& p, const int8_t* a, const int8_t* b, int8_t* output) {
  const QuantizedMultiply<int8_t>& op = p.op;
  const int32_t count = p.shape.row_length();
  if (count == 0) return;
  for_each_row(p, a, b, output, [&](const int8_t* x, const int8_t* y, int8_t* row) {
    if (p.shape.step(0) == 0) {
      multiply_row<true>(y, op.b_zero, x, op.a_zero, op.output, count, row);
    } else if (p.shape.step(1) == 0) {
      multiply_row<true>(x, op.a_zero, y, op.b_zero, op.output, count, row);
    } else {
      multiply_row<false>(x, op.a_zero, y, op.b_zero, op.output, count, row);
    }
    apply_clamp(op.output.clamp, row, count);
  });
}
#endif

MIDGE_HEADER_OF(AddInt8, MultiplyInt8)

}  // namespace midge::arm_dsp
