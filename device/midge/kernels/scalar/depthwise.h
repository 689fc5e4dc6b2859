// Depthwise convolution of any shape and type in plain C++, a few channels at a time.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv_contract.h"
#include "midge/kernels/scalar/hints.h"
#include "midge/kernels/scalar/output_stage.h"
#include "midge/kernels/scalar/spans.h"
#include "midge/kernels/scalar/tile.h"

namespace midge::scalar {

template <class Types, int kChannels = 4, class Stage = OutputStage<Types>>
struct Depthwise : ConvKernel<Depthwise<Types, kChannels, Stage>, Types> {
  using Value = typename Types::Value;
  using Weight = typename Types::Weight;
  using Sum = typename Types::Sum;
  using Params = ConvParams<Value>;

  static constexpr Isa kIsa = Isa::kScalar;

  static bool accepts(const Params& p, const ConvConstants<Types>& constants) {
    return Stage::accepts(constants) &&
           (!kIsSame<Value, int16_t> || p.window.taps() <= kInt16Stretch);
  }

  MIDGE_NOINLINE static void run(const Params& p, const Value* input, const Weight* weights,
                                 const Sum* bias, const void* table, Value* output,
                                 void* /*scratch*/) {
    const Window& w = p.window;
    const size_t channels = p.in_channels;
    const int32_t copies = p.out_channels == p.in_channels ? 1 : p.out_channels / p.in_channels;
    Pixel pixel = {p, bias, table};
    SpanCursor cursor(w);
    for (int32_t left = w.output_pixels(); left > 0;) {
      const PixelSpan span = cursor.next(left);
      left -= span.pixels;
      pixel.weights = weights + (span.first_row * w.x.kernel + span.first_column) * p.out_channels;
      pixel.down = {span.rows, channels * w.x.input * w.y.dilation,
                    static_cast<size_t>(w.x.kernel) * p.out_channels};
      pixel.across = {span.columns, channels * w.x.dilation, static_cast<size_t>(p.out_channels)};
      if (span.rows > span.columns) pixel.transpose();
      for (int32_t i = 0; i < span.pixels; ++i, output += p.out_channels) {
        const size_t offset = span.rows == 0 ? 0 : (span.first_input + i * w.x.stride) * channels;
        if (copies == 1) {
          convolve<1>(pixel, input + offset, 0, p.out_channels, output);
          continue;
        }
        for (int32_t c = 0; c < p.in_channels; ++c) {
          convolve<0>(pixel, input + offset + c, c * copies, (c + 1) * copies, output);
        }
      }
    }
  }

 private:
  // The taps inside the image along one axis, and how many elements apart they lie.
  struct Axis {
    int32_t taps;
    size_t input_step;
    size_t weight_step;
  };

  struct Pixel {
    const Params& p;
    const Sum* bias;
    const void* table;
    const Weight* weights = nullptr;
    Axis down = {};
    Axis across = {};

    // Makes the inner loop the longer one. Floats keep the order of the portable kernel.
    void transpose() {
      if (kIsFloat<Value> && across.taps > 1) return;
      const Axis longer = down;
      down = across;
      across = longer;
    }
  };

  // The output channels from `channel` to `end`, whose inputs lie kInputStep apart.
  template <int kInputStep>
  MIDGE_NOINLINE static void convolve(const Pixel& pixel, const Value* input, int32_t channel,
                                      int32_t end, Value* output) {
    constexpr int kWidth = kInputStep == 0 ? 2 : kChannels;
    constexpr int32_t kBatch = 16;
    while (channel != end) {
      Sum sums[kBatch];
      const int32_t count = lesser(end - channel, kBatch);
      int32_t done = 0;
      for (; count - done >= kWidth; done += kWidth, input += kWidth * kInputStep) {
        add_up<kInputStep, kWidth>(pixel, input, channel + done, sums + done);
      }
      for (; done != count; ++done, input += kInputStep) {
        add_up<kInputStep, 1>(pixel, input, channel + done, sums + done);
      }
      finish_channels<Stage>(pixel.p, pixel.table, sums, channel, count, output);
      channel += count;
    }
  }

  template <int kInputStep, int kWidth>
  MIDGE_ALWAYS_INLINE static void add_up(const Pixel& pixel, const Value* input, int32_t channel,
                                         Sum* sums) {
    const Partial<Types> input_zero = sizeof(Value) == 1 ? pixel.p.input_zero : 0;
    const Partial<Types> weight_zero = kIsSame<Weight, uint8_t> ? pixel.p.weight_zero : 0;
    Partial<Types> partials[kWidth];
    MIDGE_UNROLL
    for (int c = 0; c < kWidth; ++c) partials[c] = 0;
    for (int32_t line = 0; line < pixel.down.taps; ++line) {
      const Value* values = input + line * pixel.down.input_step;
      const Weight* weights = pixel.weights + channel + line * pixel.down.weight_step;
      for (Axis taps = pixel.across;; values += taps.input_step, weights += taps.weight_step) {
        MIDGE_UNROLL
        for (int c = 0; c < kWidth; ++c) {
          const Partial<Types> value = values[c * kInputStep] - input_zero;
          partials[c] = settled(partials[c] + value * (weights[c] - weight_zero));
        }
        if (--taps.taps == 0) break;
      }
    }
    const Sum* const bias = pixel.bias;
    if (bias == nullptr) {
      MIDGE_UNROLL
      for (int c = 0; c < kWidth; ++c) sums[c] = to_sum<Types>(partials[c]);
    } else {
      MIDGE_UNROLL
      for (int c = 0; c < kWidth; ++c)
        sums[c] = wrapping_add(to_sum<Types>(partials[c]), bias[channel + c]);
    }
  }
};

}  // namespace midge::scalar
