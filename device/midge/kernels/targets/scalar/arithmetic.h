// Int8 addition, subtraction and multiplication in plain C++, with any broadcast.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/drivers/finisher.h"
#include "midge/kernels/drivers/hints.h"
#include "midge/kernels/elementwise/arithmetic.h"

namespace midge::scalar {

// The exact result takes three 64-bit products, but it is nearly a * a_factor + b * b_factor +
// constant, rounded. That estimate decides unless it lies within its own error of a boundary.
//
// In units of 2^-18 of an output step, each factor is off by less than 0.76, which an input
// multiplies by at most 255. The exact sum's roundings before its last come to less than 10 units.
template <int kSign>
struct Add : BinaryKernel<QuantizedAdd<int8_t, kSign>> {
  using Op = QuantizedAdd<int8_t, kSign>;
  using Params = typename BinaryKernel<Op>::Params;

  static constexpr Isa kIsa = Isa::kScalar;

  // Factors are then below 8, and the estimate fits 32 bits.
  static bool accepts(const Params& p) {
    return p.op.output.multiplier.shift <= -16 && p.op.a.multiplier.shift <= 0 &&
           p.op.b.multiplier.shift <= 0 && factor(p.op, p.op.a) <= kLargestFactor &&
           factor(p.op, p.op.b) <= kLargestFactor;
  }

  MIDGE_NOINLINE static void run(const Params& p, const int8_t* a, const int8_t* b,
                                 int8_t* output) {
    const Estimate estimate = estimate_for(p.op);
    Add::for_each_row(p, a, b, output, [&](const int8_t* x, const int8_t* y, int8_t* row) {
      if (p.shape.step(0) == 0) return add_row<0, 1>(p, estimate, x, y, row);
      if (p.shape.step(1) == 0) return add_row<1, 0>(p, estimate, x, y, row);
      add_row<1, 1>(p, estimate, x, y, row);
    });
  }

 protected:
  static constexpr int kBits = 18;
  static constexpr int32_t kError = 512;
  static constexpr int32_t kLargestFactor = int32_t{8} << kBits;

  // `start` includes kError, so a doubtful estimate has a fraction below twice that.
  struct Estimate {
    int32_t a_factor;
    int32_t b_factor;
    int32_t start;
  };

  // What a step of an input adds to the output, with `bits` bits of fraction.
  static constexpr int32_t factor(const Op& op, const typename Op::Scale& input, int bits = kBits) {
    const Multiplier output = op.output.multiplier;
    const int32_t shift = output.shift + Op::Scale::kFractionBits + bits - 30;
    return rescale(rescale(int32_t{1} << 30, input.multiplier), {output.mantissa, shift});
  }

  // An estimate is sure if it has any of these set.
  static constexpr int32_t kSureBits = (int32_t{1} << kBits) - 2 * kError;

  static Estimate estimate_for(const Op& op) {
    Estimate estimate = {factor(op, op.a), kSign * factor(op, op.b), 0};
    estimate.start = op.output.zero * (int32_t{1} << kBits) + (int32_t{1} << (kBits - 1)) + kError -
                     op.a.zero * estimate.a_factor - op.b.zero * estimate.b_factor;
    return estimate;
  }

  MIDGE_NOINLINE static int8_t add_exactly(const Op& op, int8_t a, int8_t b) { return op(a, b); }

 private:
  // The index counts up to zero, and the inner loop has no call to save registers for.
  template <int kAStep, int kBStep>
  MIDGE_NOINLINE static void add_row(const Params& p, const Estimate& estimate, const int8_t* a,
                                     const int8_t* b, int8_t* output) {
    const int32_t count = p.shape.row_length();
    a += kAStep * count;
    b += kBStep * count;
    output += count;
    for (int32_t i = -count; i != 0; ++i) {
      const Estimate e = estimate;
      const Clamp<int8_t> limits = p.op.output.clamp;
      for (;;) {
        const int32_t t = a[kAStep * i] * e.a_factor + b[kBStep * i] * e.b_factor + e.start;
        if (MIDGE_RARELY((t & kSureBits) == 0)) break;
        output[i] =
            static_cast<int8_t>(drivers::settled(clamp(t >> kBits, limits.min, limits.max)));
        if (++i == 0) return;
      }
      output[i] = add_exactly(p.op, a[kAStep * i], b[kBStep * i]);
    }
  }
};

struct Multiply : BinaryKernel<QuantizedMultiply<int8_t>> {
  static constexpr Isa kIsa = Isa::kScalar;

  static bool accepts(const Params& p) { return p.op.output.multiplier.shift < 0; }

  MIDGE_NOINLINE static void run(const Params& p, const int8_t* a, const int8_t* b,
                                 int8_t* output) {
    for_each_row(p, a, b, output, [&p](const int8_t* x, const int8_t* y, int8_t* row) {
      using Finish = drivers::Finisher<ConvInt8>;
      const QuantizedMultiply<int8_t> op = p.op;
      const Finish finisher(op.output.zero, op.output.clamp);
      const Finish::Scale scale = Finish::scale(op.output.multiplier);
      const int32_t x_step = p.shape.step(0);
      const int32_t y_step = p.shape.step(1);
      for (int8_t* const end = row + p.shape.row_length(); row != end; x += x_step, y += y_step) {
        *row++ = finisher((*x - op.a_zero) * (*y - op.b_zero), scale);
      }
    });
  }
};

MIDGE_HEADER_OF(Add, Multiply)

}  // namespace midge::scalar
