// The portable convolutions: the reference for every tuned variant.
#pragma once

#include <stdint.h>

#include "midge/kernels/conv/conv_contract.h"

namespace midge {
namespace detail {

// Where one output channel finds its weights.
struct FilterLayout {
  int32_t channel_stride;
  int32_t tap_stride;
};

template <class Types>
typename Types::Value finish_sum(const ConvParams<typename Types::Value>& p,
                                 typename Types::Sum sum, [[maybe_unused]] const void* table,
                                 [[maybe_unused]] int32_t channel) {
  if constexpr (kIsFloat<typename Types::Value>) {
    return p.clamp(sum);
  } else {
    const MultiplierTable multipliers(table, p.multiplier_count());
    return p.clamp(wrapping_add<int32_t>(rescale(sum, multipliers[channel]), p.output_zero));
  }
}

template <class Types>
typename Types::Sum add_products(const ConvParams<typename Types::Value>& p,
                                 typename Types::Sum sum, const typename Types::Value* input,
                                 const typename Types::Weight* weights, int32_t count) {
  for (int32_t i = 0; i < count; ++i) {
    if constexpr (kIsFloat<typename Types::Value>) {
      sum += input[i] * weights[i];
    } else {
      const int32_t product = (input[i] - p.input_zero) * (weights[i] - p.weight_zero);
      sum = wrapping_add<typename Types::Sum>(sum, product);
    }
  }
  return sum;
}

template <class Types>
void convolve_pixel(const ConvParams<typename Types::Value>& p, FilterLayout layout, int32_t y,
                    int32_t x, const typename Types::Value* image,
                    const typename Types::Weight* weights, const typename Types::Sum* bias,
                    const void* table, typename Types::Value* output) {
  const Window& w = p.window;
  const Taps rows = taps_of(w.y, y);
  const Taps columns = taps_of(w.x, x);
  const int32_t group_inputs = p.in_channels / p.groups;
  const int32_t group_outputs = p.out_channels / p.groups;
  for (int32_t channel = 0; channel < p.out_channels; ++channel) {
    const auto* group = image + channel / group_outputs * group_inputs;
    const auto* filter = weights + channel * layout.channel_stride;
    typename Types::Sum sum = 0;
    for (int32_t row = rows.begin; row < rows.end; ++row) {
      const int32_t line = (w.y.origin(y) + row * w.y.dilation) * w.x.input;
      for (int32_t column = columns.begin; column < columns.end; ++column) {
        const int32_t pixel = line + (w.x.origin(x) + column * w.x.dilation);
        const int32_t tap = row * w.x.kernel + column;
        sum = add_products<Types>(p, sum, group + pixel * p.in_channels,
                                  filter + tap * layout.tap_stride, group_inputs);
      }
    }
    if (bias != nullptr) sum = wrapping_add(sum, bias[channel]);
    output[channel] = finish_sum<Types>(p, sum, table, channel);
  }
}

template <class Types>
void convolve(const ConvParams<typename Types::Value>& p, FilterLayout layout,
              const typename Types::Value* input, const typename Types::Weight* weights,
              const typename Types::Sum* bias, const void* table, typename Types::Value* output) {
  const Window& w = p.window;
  for (int32_t batch = 0; batch < w.batches; ++batch) {
    for (int32_t y = 0; y < w.y.output; ++y) {
      for (int32_t x = 0; x < w.x.output; ++x, output += p.out_channels) {
        convolve_pixel<Types>(p, layout, y, x, input, weights, bias, table, output);
      }
    }
    input += w.y.input * w.x.input * p.in_channels;
  }
}

}  // namespace detail

template <class Types>
struct Conv : ConvKernel<Conv<Types>, Types> {
  using Value = typename Types::Value;

  static void run(const ConvParams<Value>& p, const Value* input,
                  const typename Types::Weight* weights, const typename Types::Sum* bias,
                  const void* table, Value* output, void* /*scratch*/) {
    const detail::FilterLayout layout = {p.depth(), p.in_channels / p.groups};
    detail::convolve<Types>(p, layout, input, weights, bias, table, output);
  }
};

// For int8 weights with a zero point, which the contract does not ask the variants to handle.
struct AsymmetricConv : Conv<ConvInt8> {};

template <class Types>
struct Depthwise : ConvKernel<Depthwise<Types>, Types> {
  using Value = typename Types::Value;

  static void run(const ConvParams<Value>& p, const Value* input,
                  const typename Types::Weight* weights, const typename Types::Sum* bias,
                  const void* table, Value* output, void* /*scratch*/) {
    const detail::FilterLayout layout = {1, p.out_channels};
    detail::convolve<Types>(p, layout, input, weights, bias, table, output);
  }
};

MIDGE_HEADER_OF(Conv, AsymmetricConv, Depthwise)

}  // namespace midge
