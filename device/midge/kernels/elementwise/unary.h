// The one loop of every operator that maps a tensor element by element.
//
// The arithmetic is an Op: plain data with `Output operator()(Input x) const`.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/call_of.h"
#include "midge/kernels/core/family.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// What Unary<Op> shares with its variants.
template <class Op>
struct UnaryKernel : CountedElements {
  using Input = typename CallOf<Op>::Input;
  using Output = typename CallOf<Op>::Output;

  struct Params {
    int32_t count;
    Op op;
    MIDGE_FIELDS(count, op)
  };

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) {
    return kMayOverwrite<Output, Input> ? 0 : kNoOverlap;
  }

  static Division division(const Params& p) { return Division::of_elements(p.count, p.count); }
  template <class Kernel>
  static void run_part(const Params& p, Part part, const Input* input, Output* output) {
    Kernel::run({part.count, p.op}, input + part.first, output + part.first);
  }
};

template <class Op>
struct Unary : UnaryKernel<Op> {
  using Base = UnaryKernel<Op>;

  static void run(const typename Base::Params& p, const typename Base::Input* input,
                  typename Base::Output* output) {
    const auto local = p;  // No store can change a copy, so it stays in registers.
    for (int32_t i = 0; i < local.count; ++i) output[i] = local.op(input[i]);
  }
};

MIDGE_HEADER_OF(Unary)

}  // namespace midge
