// What the operators that map one tensor to another of its shape have in common.
#pragma once

#include <stdint.h>

#include "midge/kernels/elementwise/curve.h"
#include "midge/kernels/elementwise/lookup.h"
#include "midge/kernels/elementwise/unary.h"
#include "midge/kernels/math/real.h"
#include "midge/loader/node.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/common/tuned.h"

namespace midge {

// Checks that there is one input and one output, and gives the output the input's shape.
Status define_like_input(Node& node);
// The same, for an output of the input's type.
Status define_unary(Node& node);
// The same, for two quantised tensors.
Status define_quantized_unary(Node& node);

template <class T>
Status define_unary_of(Node& node) {
  return kIsQuantized<T> ? define_quantized_unary(node) : define_unary(node);
}

// Whether a table of 256 results is worth its room, beside working out each element.
bool deserves_table(const Node& node);

// Works out function(x) for every 8-bit x of type T now, and emits a step that looks them up.
template <class T, class Function>
Status emit_lookup(Node& node, const Function& function) {
  const Memory table = node.table<uint8_t>(Lookup8::kEntries, [&function](uint8_t* entries) {
    for (int32_t byte = 0; byte < Lookup8::kEntries; ++byte) {
      entries[byte] = static_cast<uint8_t>(function(static_cast<T>(byte)));
    }
  });
  return emit_tuned<Lookup8>(node, {node.input(0).count()}, node.input(0), table, node.output(0));
}

// Emits Unary<Op>, or a table of its results if it takes enough 8-bit elements to 8 bits.
template <class Op>
Status emit_unary(Node& node, const Op& op) {
  using Input = typename CallOf<Op>::Input;
  if constexpr (sizeof(Input) == 1 && sizeof(typename CallOf<Op>::Output) == 1) {
    if (deserves_table(node)) return emit_lookup<Input>(node, op);
  }
  return emit_tuned<Unary<Op>>(node, {node.input(0).count(), op}, node.input(0), node.output(0));
}

// For an Op without parameters.
template <class Op>
Status prepare_unary(Node& node) {
  MIDGE_TRY(define_unary(node));
  return emit_unary(node, Op());
}

// Emits a function of real values between two quantised tensors, as a table or a curve.
//
// C libraries differ in the last bit of their float functions, which would now and then change an
// entry. So `function` should round the result of a double one, on which they agree.
template <class T, class Function>
Status emit_sampled(Node& node, Function function) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  const float scale = input.scale();
  const int32_t zero = input.zero_point();
  if constexpr (sizeof(T) == 1) {
    const float steps = 1 / output.scale();
    const auto output_zero = static_cast<float>(output.zero_point());
    return emit_lookup<T>(node, [&](T x) {
      const float real = function(scale * static_cast<float>(x - zero));
      return truncate_saturating<T>(roundf(real * steps) + output_zero);
    });
  } else {
    MIDGE_TRY(expect_symmetric_if_16_bit(node, output));
    const Memory table = node.table<int16_t>(Curve::kKnots, [&](int16_t* knots) {
      Curve::fit(knots, scale, zero, output.scale(), function);
    });
    return emit_tuned<Lookup16>(node, {input.count()}, input, table, output);
  }
}

}  // namespace midge
