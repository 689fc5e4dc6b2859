// The table of an integer convolution whose inner loop multiplies raw values. With
//
//   Σ (input - input_zero) * (weight - weight_zero)
//     = Σ input * weight - weight_zero * Σ input - input_zero * Σ (weight - weight_zero)
//
// the last term is a constant of the channel, and joins its bias.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "midge/kernels/conv/conv_contract.h"

namespace midge::drivers {

template <class Weight>
int32_t sum_of(const Weight* weights, int32_t count) {
  uint32_t sum = 0;
  const Weight* const end = weights + count;
  for (const Weight* const last = weights + (count & -4); weights != last; weights += 4) {
    sum += weights[0] + weights[1] + weights[2] + weights[3];
  }
  for (; weights != end; ++weights) sum += *weights;
  return static_cast<int32_t>(sum);
}

// Whether the weights are known to lie within ±127, as TFLite's quantisation specification asks.
// The sum of two products then fits 16 bits.
inline bool has_symmetric_weights(const ConvParams<int8_t>& p,
                                  const ConvConstants<ConvInt8>& constants) {
  const size_t count = static_cast<size_t>(p.depth()) * p.out_channels;
  return constants.known && memchr(constants.weights, 0x80, count) == nullptr;
}

// `weight_sum` is Σ (weight - weight_zero).
template <class Types>
typename Types::Sum folded_bias(const ConvParams<typename Types::Value>& p,
                                const ConvConstants<Types>& constants, int32_t channel,
                                int32_t weight_sum) {
  using Sum = typename Types::Sum;
  return wrapping_subtract(constants.bias(channel),
                           wrapping_multiply<Sum>(p.input_zero, weight_sum));
}

// A folded bias for each output channel, then a MultiplierTable with as many entries:
//
//   | Sum biases[channels] | int32_t mantissas[channels] | int8_t shifts[channels] |
template <class Types>
class ChannelTable {
 public:
  using Sum = typename Types::Sum;
  using Params = ConvParams<typename Types::Value>;

  ChannelTable(const void* table, int32_t channels)
      : biases_(static_cast<const Sum*>(table)), multipliers_(biases_ + channels, channels) {}

  static int64_t bytes(const Params& p) {
    return p.out_channels * int64_t{sizeof(Sum)} + MultiplierTable::bytes(p.out_channels);
  }

  static void fill(const Params& p, const ConvConstants<Types>& constants, void* table) {
    auto* const biases = static_cast<Sum*>(table);
    auto* const mantissas = reinterpret_cast<int32_t*>(biases + p.out_channels);
    auto* const shifts = reinterpret_cast<int8_t*>(mantissas + p.out_channels);
    const auto* filter = static_cast<const typename Types::Weight*>(constants.weights);
    const int32_t depth = p.depth();
    Multiplier multiplier = {};
    for (int32_t c = 0; c < p.out_channels; ++c, filter += depth) {
      const int32_t zeros = wrapping_multiply<int32_t>(depth, p.weight_zero);
      biases[c] = folded_bias(p, constants, c, wrapping_subtract(sum_of(filter, depth), zeros));
      if (c < p.multiplier_count()) multiplier = constants.multiplier(c);
      mantissas[c] = multiplier.mantissa;
      shifts[c] = static_cast<int8_t>(multiplier.shift);
    }
  }

  Sum bias(int32_t channel) const { return biases_[channel]; }
  Multiplier multiplier(int32_t channel) const {
    return {multipliers_.mantissas()[channel], multipliers_.shifts()[channel]};
  }

 private:
  const Sum* biases_;
  MultiplierTable multipliers_;
};

}  // namespace midge::drivers
