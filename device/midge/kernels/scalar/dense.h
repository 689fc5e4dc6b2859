// A dense layer over any target's MatVec. With one row there is nothing for a tile to share, and
// the weights may be most of the model, so this kernel subtracts the zero point as it goes rather
// than sum them at load. That also lets it take weights that are computed at run time.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv_contract.h"
#include "midge/kernels/mat_vec.h"
#include "midge/kernels/scalar/hints.h"
#include "midge/kernels/scalar/output_stage.h"

namespace midge::scalar {

// Gives `count` channels of one pixel from `channel` on. `sums` holds their products.
template <class Types>
MIDGE_ALWAYS_INLINE void add_bias_and_finish(const ConvParams<typename Types::Value>& p,
                                             const typename Types::Sum* bias, const void* table,
                                             typename Types::Sum* sums, int32_t channel,
                                             int32_t count, typename Types::Value* pixel) {
  if (bias != nullptr) {
    for (int32_t c = 0; c < count; ++c) sums[c] = wrapping_add(sums[c], bias[channel + c]);
  }
  finish_channels<OutputStage<Types>>(p, table, sums, channel, count, pixel);
}

template <class Types, class Product>
struct Dense : ConvKernel<Dense<Types, Product>, Types> {
  using Value = typename Types::Value;
  using Sum = typename Types::Sum;
  using Params = ConvParams<Value>;

  static constexpr Isa kIsa = Product::kIsa;

  static bool accepts(const Params& p, const ConvConstants<Types>& constants) {
    return p.window.is_pointwise() && p.groups == 1 && OutputStage<Types>::accepts(constants) &&
           (p.window.output_pixels() == 1 || !constants.known);
  }

  MIDGE_NOINLINE static void run(const Params& p, const Value* input,
                                 const typename Types::Weight* weights, const Sum* bias,
                                 const void* table, Value* output, void* /*scratch*/) {
    const int32_t depth = p.in_channels;
    for (int32_t rows = p.window.output_pixels(); rows > 0; --rows) {
      for (int32_t channel = 0; channel < p.out_channels; channel += kMatVecRows) {
        const int32_t count = lesser(p.out_channels - channel, kMatVecRows);
        Sum sums[kMatVecRows];
        MIDGE_UNROLL
        for (Sum& sum : sums) sum = 0;
        Product::add(input, p.input_zero, weights, {channel * depth, count, depth, depth}, sums);
        add_bias_and_finish<Types>(p, bias, table, sums, channel, count, output);
      }
      input += depth;
      output += p.out_channels;
    }
  }
};

}  // namespace midge::scalar
