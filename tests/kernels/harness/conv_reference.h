// The formula of conv_contract.h, written without the helpers that the kernels use.
#pragma once

#include <stdint.h>

#include "midge/kernels/conv/conv_contract.h"

namespace midge::test {

// Where weight k of an output channel is.
template <bool kDepthwise, class Params>
int32_t weight_index(const Params& p, int32_t channel, int32_t k) {
  return kDepthwise ? k * p.out_channels + channel : channel * p.depth() + k;
}

// The sum of one output, without its bias. `pixel` is counted across batches.
template <class Exact, bool kDepthwise, class Params, class Value, class Weight>
Exact sum_of_products(const Params& p, const Value* input, int32_t input_zero,
                      const Weight* weights, int32_t pixel, int32_t channel) {
  const Window& w = p.window;
  const int32_t batch = pixel / (w.y.output * w.x.output);
  const int32_t top = pixel / w.x.output % w.y.output * w.y.stride - w.y.padding;
  const int32_t left = pixel % w.x.output * w.x.stride - w.x.padding;
  const int32_t inputs = p.in_channels / p.groups;
  const Value* group = input + channel / (p.out_channels / p.groups) * inputs;
  Exact sum = 0;
  for (int32_t row = 0, k = 0; row < w.y.kernel; ++row) {
    for (int32_t column = 0; column < w.x.kernel; ++column, k += inputs) {
      const int32_t y = top + row * w.y.dilation;
      const int32_t x = left + column * w.x.dilation;
      if (y < 0 || y >= w.y.input || x < 0 || x >= w.x.input) continue;
      const Value* in = group + ((batch * w.y.input + y) * w.x.input + x) * p.in_channels;
      const Weight* filter = weights + weight_index<kDepthwise>(p, channel, k);
      for (int32_t i = 0; i < inputs; ++i)
        sum += (in[i] - input_zero) * (filter[i] - p.weight_zero);
    }
  }
  return sum;
}

}  // namespace midge::test
