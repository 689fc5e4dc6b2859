// Int8 addition and subtraction by the estimate of scalar/arithmetic.h, in a zero-overhead loop.
// Its factors have 21 bits, which is too many for MAC16.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/targets/scalar/arithmetic.h"
#include "midge/kernels/targets/xtensa/assembly.h"

namespace midge::xtensa {

template <int kSign>
struct Add : scalar::Add<kSign> {
  using Plain = scalar::Add<kSign>;
  using Params = typename Plain::Params;

  static constexpr Isa kIsa = Isa::kXtensa;

  static void run(const Params& p, const int8_t* a, const int8_t* b, int8_t* output);

 private:
  using Estimate = typename Plain::Estimate;

  template <int kAStep, int kBStep>
  static void add_row(const Params& p, const Estimate& estimate, const int8_t* a, const int8_t* b,
                      int8_t* output);
};

#if MIDGE_BUILDS_XTENSA

template <int kSign>
MIDGE_NOINLINE void Add<kSign>::run(const Params& p, const int8_t* a, const int8_t* b,
                                    int8_t* output) {
  const Estimate estimate = Plain::estimate_for(p.op);
  Add::for_each_row(p, a, b, output, [&](const int8_t* x, const int8_t* y, int8_t* row) {
    if (p.shape.step(0) == 0) return add_row<0, 1>(p, estimate, x, y, row);
    if (p.shape.step(1) == 0) return add_row<1, 0>(p, estimate, x, y, row);
    add_row<1, 1>(p, estimate, x, y, row);
  });
}

// A doubtful estimate leaves the loop, with the pointers at its element.
template <int kSign>
template <int kAStep, int kBStep>
MIDGE_NOINLINE void Add<kSign>::add_row(const Params& p, const Estimate& estimate, const int8_t* a,
                                        const int8_t* b, int8_t* output) {
  for (int8_t* const end = output + p.shape.row_length();; a += kAStep, b += kBStep) {
    auto x = static_cast<int32_t>(end - output);
    int32_t y = 0;
    __asm__ volatile(
        "loopnez %[x], 1f\n"
        "l8ui %[x], %[a], 0\n"
        "l8ui %[y], %[b], 0\n"
        "sext %[x], %[x], 7\n"
        "sext %[y], %[y], 7\n"
        "mull %[x], %[x], %[a_factor]\n"
        "mull %[y], %[y], %[b_factor]\n"
        "add %[x], %[x], %[start]\n"
        "add %[x], %[x], %[y]\n"
        "bnone %[x], %[sure], 1f\n"
        "srai %[x], %[x], %[bits]\n"
        "min %[x], %[x], %[most]\n"
        "max %[x], %[x], %[least]\n"
        "s8i %[x], %[output], 0\n" MIDGE_XTENSA_FENCE
        "addi %[a], %[a], %[a_step]\n"
        "addi %[b], %[b], %[b_step]\n"
        "addi %[output], %[output], 1\n"
        "1:\n"
        : [a] "+&r"(a), [b] "+&r"(b), [output] "+&r"(output), [x] "+&r"(x), [y] "=&r"(y)
        : [a_factor] "r"(estimate.a_factor), [b_factor] "r"(estimate.b_factor),
          [start] "r"(estimate.start), [sure] "r"(Plain::kSureBits),
          [least] "r"(int32_t{p.op.output.clamp.min}), [most] "r"(int32_t{p.op.output.clamp.max}),
          [bits] "i"(Plain::kBits), [a_step] "i"(kAStep), [b_step] "i"(kBStep)
        : "memory");
    if (output == end) return;
    *output++ = Plain::add_exactly(p.op, *a, *b);
  }
}

#endif

MIDGE_HEADER_OF(Add)

}  // namespace midge::xtensa
