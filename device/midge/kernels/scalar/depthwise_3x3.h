// The 3x3 depthwise convolution of 8-bit values, one channel of one output row at a time. The nine
// weights stay in registers while the window slides, and each input column is loaded once and
// added to every output that it belongs to. At stride 1:
//
//   column      n-1   n    n+1
//   output n-1  w1    w2            finished by column n
//   output n    w0    w1   w2
//   output n+1        w0   w1       started by column n
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv_contract.h"
#include "midge/kernels/scalar/hints.h"
#include "midge/kernels/scalar/output_stage.h"

namespace midge::scalar {

// One output row. A kernel row outside the image has null weights and any readable input.
template <class Types>
struct Row3x3 {
  const ConvParams<typename Types::Value>& p;
  const int32_t* bias;
  const void* table;
  bool pads_left;
  bool pads_right;
  const typename Types::Value* inputs[3];
  const typename Types::Weight* weights[3];
  typename Types::Value* output;
  void* scratch;
};

// Walks the rows. Slider has kIsa, an output Stage and `template <int kStride> static void
// slide(const Row3x3&)`.
template <class Types, class Slider>
struct SlidingDepthwise : ConvKernel<SlidingDepthwise<Types, Slider>, Types> {
  using Value = typename Types::Value;
  using Params = ConvParams<Value>;

  static constexpr Isa kIsa = Slider::kIsa;

  // The middle column of every window must be inside the image.
  static bool accepts(const Params& p, const ConvConstants<Types>& constants) {
    const WindowAxis& x = p.window.x;
    return Slider::Stage::accepts(constants) && p.in_channels == p.out_channels &&
           p.window.y.kernel == 3 && x.kernel == 3 && x.dilation == 1 && x.stride <= 2 &&
           x.padding <= 1 && x.origin(x.output - 1) + 1 < x.input;
  }

  static int32_t pixels_in_flight(const Params& p) { return p.window.x.output; }

  MIDGE_NOINLINE static void run(const Params& p, const Value* input,
                                 const typename Types::Weight* weights, const int32_t* bias,
                                 const void* table, Value* output, void* scratch) {
    const Window& w = p.window;
    const int32_t row_size = w.x.input * p.in_channels;
    const bool pads_right = w.x.origin(w.x.output - 1) + 2 == w.x.input;
    Row3x3<Types> row = {p, bias, table, w.x.padding == 1, pads_right, {}, {}, output, scratch};
    for (int32_t batch = 0; batch < w.batches; ++batch, input += w.y.input * row_size) {
      for (int32_t y = 0; y < w.y.output; ++y, row.output += w.x.output * p.out_channels) {
        for (int32_t tap = 0; tap < 3; ++tap) {
          const int32_t line = w.y.origin(y) + tap * w.y.dilation;
          const bool inside = line >= 0 && line < w.y.input;
          row.inputs[tap] = inside ? input + line * row_size : input;
          row.weights[tap] = inside ? weights + 3 * tap * p.out_channels : nullptr;
        }
        if (w.x.stride == 1) {
          Slider::template slide<1>(row);
        } else {
          Slider::template slide<2>(row);
        }
      }
    }
  }
};

template <class Types>
class PlainSlider {
 public:
  using Stage = OutputStage<Types>;

  static constexpr Isa kIsa = Isa::kScalar;

  template <int kStride>
  MIDGE_NOINLINE static void slide(const Row3x3<Types>& row) {
    const int32_t channels = row.p.out_channels;
    const Stage stage(row.p);
    const MultiplierTable multipliers(row.table, row.p.multiplier_count());
    const int32_t inner_size = (row.p.window.x.output - (row.pads_right ? 1 : 0)) * channels;
    for (int32_t channel = 0; channel < channels; ++channel) {
      PlainSlider window(row, channel, channels);
      const auto scale = Stage::scale(multipliers[channel]);
      const uint32_t bias = row.bias != nullptr ? row.bias[channel] : 0;
      Value* output = row.output + channel;
      Value* const end = output + inner_size;

      uint32_t started = row.pads_left ? bias : window.next(channels).add(bias, 0);
      uint32_t nearly_done = 0;
      if constexpr (kStride == 1) {
        nearly_done = window.next(channels).add(started, 1);
        started = window.add(bias, 0);
      }
      for (; output != end; output += channels) {
        if constexpr (kStride == 2) nearly_done = window.next(channels).add(started, 1);
        const uint32_t sum = window.next(channels).add(nearly_done, 2);
        if constexpr (kStride == 1) nearly_done = window.add(started, 1);
        started = window.add(bias, 0);
        *output = stage(static_cast<int32_t>(sum), scale);
      }
      if (row.pads_right) {
        if constexpr (kStride == 2) nearly_done = window.next(channels).add(started, 1);
        *output = stage(static_cast<int32_t>(nearly_done), scale);
      }
    }
  }

 private:
  using Value = typename Types::Value;

  MIDGE_ALWAYS_INLINE PlainSlider(const Row3x3<Types>& row, int32_t channel, int32_t channels)
      : zero_(row.p.input_zero) {
    const int32_t weight_zero = kIsSame<Types, ConvUint8> ? row.p.weight_zero : 0;
    MIDGE_UNROLL
    for (int y = 0; y < 3; ++y) {
      inputs_[y] = row.inputs[y] + channel;
      weights_[y][0] = weights_[y][1] = weights_[y][2] = 0;
      if (row.weights[y] == nullptr) continue;
      MIDGE_UNROLL
      for (int x = 0; x < 3; ++x) {
        weights_[y][x] = row.weights[y][channel + x * channels] - weight_zero;
      }
    }
  }

  // Loads the next input column.
  MIDGE_ALWAYS_INLINE PlainSlider& next(int32_t channels) {
    MIDGE_UNROLL
    for (int y = 0; y < 3; ++y) {
      column_[y] = *inputs_[y] - zero_;
      inputs_[y] = settled(inputs_[y] + channels);
    }
    return *this;
  }

  // Adds the product of the input column and the kernel's column x.
  MIDGE_ALWAYS_INLINE uint32_t add(uint32_t sum, int x) const {
    MIDGE_UNROLL
    for (int y = 0; y < 3; ++y) sum = settled(sum + column_[y] * weights_[y][x]);
    return sum;
  }

  int32_t zero_;
  const Value* inputs_[3];
  int32_t weights_[3][3];
  int32_t column_[3];
};

template <class Types>
struct Depthwise3x3 : SlidingDepthwise<Types, PlainSlider<Types>> {};

}  // namespace midge::scalar
