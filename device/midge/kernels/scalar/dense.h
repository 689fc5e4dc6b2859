// A dense layer in plain C++. With one row there is nothing for a tile to share, and the weights
// may be most of the model, so this kernel subtracts the zero point as it goes rather than sum
// them at load. That also lets it take weights that are computed at run time.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv_contract.h"
#include "midge/kernels/scalar/output_stage.h"
#include "midge/kernels/scalar/tile.h"

namespace midge::scalar {

// For int8 weights. kChannels sums and as many pointers stay in registers.
template <class Types, int kChannels = 4>
struct Dense : ConvKernel<Dense<Types, kChannels>, Types> {
  using Value = typename Types::Value;
  using Sum = typename Types::Sum;
  using Params = ConvParams<Value>;
  using Stage = OutputStage<Types>;

  static constexpr Isa kIsa = Isa::kScalar;

  static bool accepts(const Params& p, const ConvConstants<Types>& constants) {
    return p.window.is_pointwise() && p.groups == 1 && Stage::accepts(constants) &&
           (p.window.output_pixels() == 1 || !constants.known);
  }

  MIDGE_NOINLINE static void run(const Params& p, const Value* input, const int8_t* weights,
                                 const Sum* bias, const void* table, Value* output,
                                 void* /*scratch*/) {
    for (int32_t rows = p.window.output_pixels(); rows > 0; --rows) {
      int32_t channel = 0;
      for (; p.out_channels - channel >= kChannels; channel += kChannels) {
        multiply<kChannels>(p, channel, input, weights, bias, table, output);
      }
      if constexpr (kChannels > 4) {
        for (; p.out_channels - channel >= 4; channel += 4) {
          multiply<4>(p, channel, input, weights, bias, table, output);
        }
      }
      for (; channel < p.out_channels; ++channel) {
        multiply<1>(p, channel, input, weights, bias, table, output);
      }
      input += p.in_channels;
      output += p.out_channels;
    }
  }

 private:
  template <int kWidth>
  MIDGE_ALWAYS_INLINE static void multiply(const Params& p, int32_t channel, const Value* input,
                                           const int8_t* weights, const Sum* bias,
                                           const void* table, Value* output) {
    Sum sums[kWidth][1] = {};
    if (bias != nullptr) {
      MIDGE_UNROLL
      for (int c = 0; c < kWidth; ++c) sums[c][0] = bias[channel + c];
    }
    Tile<Types, 1, kWidth>::template multiply<8>(input, weights + channel * p.in_channels,
                                                 p.in_channels, p.input_zero, sums);
    Sum totals[kWidth];
    MIDGE_UNROLL
    for (int c = 0; c < kWidth; ++c) totals[c] = sums[c][0];
    finish_channels<Stage>(p, table, totals, channel, kWidth, output);
  }
};

}  // namespace midge::scalar
