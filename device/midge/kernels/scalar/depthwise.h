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

template <class Types, int kChannels = 4>
struct Depthwise : ConvKernel<Depthwise<Types, kChannels>, Types> {
  using Value = typename Types::Value;
  using Weight = typename Types::Weight;
  using Sum = typename Types::Sum;
  using Params = ConvParams<Value>;
  using Stage = OutputStage<Types>;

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
    constexpr int32_t kBatch = 16;
    for (; channel < end; channel += kBatch) {
      const int32_t count = lesser(end - channel, kBatch);
      Partial<Types> partials[kBatch];
      MIDGE_UNROLL
      for (auto& partial : partials) partial = settled<Partial<Types>>(0);
      for (int32_t line = 0; line < pixel.down.taps; ++line) {
        add_line<kInputStep>(pixel, input + line * pixel.down.input_step,
                             pixel.weights + channel + line * pixel.down.weight_step, partials,
                             partials + count);
      }
      Sum sums[kBatch];
      const Sum* const bias = pixel.bias;
      for (int32_t c = 0; c < count; ++c) {
        sums[c] =
            wrapping_add<Sum>(to_sum<Types>(partials[c]), bias != nullptr ? bias[channel + c] : 0);
      }
      finish_channels<Stage>(pixel.p, pixel.table, sums, channel, count, output);
      if (channel + count != end) input += kBatch * kInputStep;
    }
  }

  template <int kInputStep>
  MIDGE_NOINLINE static void add_line(const Pixel& pixel, const Value* values,
                                      const Weight* weights, Partial<Types>* partials,
                                      const Partial<Types>* end) {
    constexpr int kWidth = kInputStep == 0 ? 1 : kChannels;
    const Axis line = pixel.across;
    const Partial<Types> input_zero = sizeof(Value) == 1 ? pixel.p.input_zero : 0;
    const Partial<Types> weight_zero = kIsSame<Weight, uint8_t> ? pixel.p.weight_zero : 0;
    if constexpr (kWidth > 1) {
      for (; end - partials >= kWidth; partials += kWidth, values += kWidth, weights += kWidth) {
        add_block<kWidth>(line, values, input_zero, weights, weight_zero, partials);
      }
    }
    for (; partials != end; ++partials, values += kInputStep, ++weights) {
      add_block<1>(line, values, input_zero, weights, weight_zero, partials);
    }
  }

  template <int kWidth>
  MIDGE_ALWAYS_INLINE static void add_block(Axis line, const Value* values,
                                            Partial<Types> input_zero, const Weight* weights,
                                            Partial<Types> weight_zero, Partial<Types>* partials) {
    Partial<Types> totals[kWidth];
    MIDGE_UNROLL
    for (int c = 0; c < kWidth; ++c) totals[c] = partials[c];
    for (;; values += line.input_step, weights += line.weight_step) {
      MIDGE_UNROLL
      for (int c = 0; c < kWidth; ++c) {
        totals[c] = settled(totals[c] + (values[c] - input_zero) * (weights[c] - weight_zero));
      }
      if (--line.taps == 0) break;
    }
    MIDGE_UNROLL
    for (int c = 0; c < kWidth; ++c) partials[c] = totals[c];
  }
};

}  // namespace midge::scalar
