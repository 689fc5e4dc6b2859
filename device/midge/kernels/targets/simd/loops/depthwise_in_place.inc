// The loops of InPlaceDepthwise: each pixel adds up the taps that lie inside the image.

// How the lanes of a panel find their input channels.
enum class LaneSource : uint8_t {
  kOwn,       // Lane i reads channel i, and all the lanes exist.
  kOwnTail,   // The same, but the layer ends within the vector.
  kShared,    // All the lanes exist and read one channel: the depth multiplier is large.
  kRepeated,  // Any other depth multiplier.
};

template <class Value, class Weight, class Sum>
struct DepthwiseLayer {
  const ConvParams<Value>& p;
  const Value* input;
  const Weight* weights;
  const Sum* bias;
  const void* table;
};

MIDGE_SIMD_INLINE F32 add_tap(F32 sums, F32 values, F32 weights) {
  return multiply_add(Floats(), sums, values, weights);
}
MIDGE_SIMD_INLINE I32 add_tap(I32 sums, I32 values, I32 weights) {
  return plus(sums, values * weights);
}

// Computes the panel that starts at `channel` for `pixels` windows.
template <LaneSource kSource, int kVectors, class Value, class Weight, class Sum>
MIDGE_SIMD_NOINLINE void depthwise_panel(const DepthwiseLayer<Value, Weight, Sum>& layer,
                                         const ClippedWindow* windows, int32_t pixels,
                                         int32_t channel, Value* output) {
  using Sums = SumsOf<Sum>;
  constexpr bool kWhole = kSource == LaneSource::kOwn || kSource == LaneSource::kShared;
  const ConvParams<Value>& p = layer.p;
  const Window& w = p.window;
  const int32_t count = lesser(kVectors * kLanes, p.out_channels - channel);
  const Sums input_zero = splat(static_cast<Sum>(p.input_zero));
  const Sums weight_zero = splat(static_cast<Sum>(p.weight_zero));
  TailReader<Value, kLanes> read_input(layer.input +
                                       w.batches * w.y.input * w.x.input * p.in_channels);
  TailReader<Weight, kLanes> read_weights(layer.weights + w.taps() * p.out_channels);
  int32_t sources[kLanes] = {};
  for (int32_t i = 0; kSource >= LaneSource::kShared && i < kLanes; ++i) {
    sources[i] = (channel + lesser(i, count - 1)) / (p.out_channels / p.in_channels);
  }
  const ptrdiff_t column_stride = ptrdiff_t{w.x.dilation} * p.in_channels;
  const ptrdiff_t row_stride = ptrdiff_t{w.y.dilation} * w.x.input * p.in_channels;

  Sums sums[kPixelsAtOnce * kVectors];
  for (int32_t pixel = 0; pixel < pixels; ++pixel) {
    const ClippedWindow& window = windows[pixel];
    Sums totals[kVectors] = {};
    for (ptrdiff_t row = 0; row < window.rows; ++row) {
      const Value* line = layer.input + window.first_pixel * p.in_channels + row * row_stride;
      const Weight* taps = layer.weights + (window.first_tap + row * w.x.kernel) * p.out_channels;
      for (ptrdiff_t column = 0; column < window.columns; ++column) {
        const Value* in = line + column * column_stride;
        MIDGE_UNROLL
        for (int v = 0; v < kVectors; ++v) {
          const Weight* tap = taps + column * p.out_channels + channel + v * kLanes;
          Sums factors = widen(kWhole ? tap : read_weights(tap));
          Sums values = {};
          if constexpr (kSource < LaneSource::kShared) {
            const Value* own = in + channel + v * kLanes;
            values = widen(kWhole ? own : read_input(own));
          } else if constexpr (kSource == LaneSource::kShared) {
            values = splat(static_cast<Sum>(in[sources[0]]));
          } else {
            MIDGE_UNROLL
            for (int i = 0; i < kLanes; ++i) values[i] = in[sources[i]];
          }
          if constexpr (!kIsFloat<Value>) values -= input_zero;
          if constexpr (!kIsSigned<Weight>) factors -= weight_zero;
          totals[v] = add_tap(totals[v], values, factors);
        }
      }
    }
    MIDGE_UNROLL
    for (int v = 0; v < kVectors; ++v) sums[pixel * kVectors + v] = totals[v];
  }
  add_bias_and_write<kVectors>(p, layer.bias, layer.table, channel, sums, pixels,
                               {output + channel, count, p.out_channels});
}

template <class Value, class Weight, class Sum>
MIDGE_SIMD void depthwise_in_place(Target /*target*/, const ConvParams<Value>& p,
                                   const Value* input, const Weight* weights, const Sum* bias,
                                   const void* table, Value* output) {
  const DepthwiseLayer<Value, Weight, Sum> layer = {p, input, weights, bias, table};
  const int32_t total = p.window.output_pixels();
  const int32_t multiplier = p.out_channels / p.in_channels;
  PixelCursor next;
  for (int32_t first = 0; first < total; first += kPixelsAtOnce) {
    const int32_t pixels = lesser(kPixelsAtOnce, total - first);
    ClippedWindow windows[kPixelsAtOnce];
    for (int32_t i = 0; i < pixels; ++i, next.advance(p.window)) windows[i] = {p.window, next};

    Value* to = output + first * p.out_channels;
    for (int32_t channel = 0; channel < p.out_channels; channel += kLanes) {
      const int32_t left = p.out_channels - channel;
      if (multiplier > 1 && multiplier - channel % multiplier >= kLanes) {
        depthwise_panel<LaneSource::kShared, 1>(layer, windows, pixels, channel, to);
      } else if (multiplier > 1) {
        depthwise_panel<LaneSource::kRepeated, 1>(layer, windows, pixels, channel, to);
      } else if (left >= 4 * kLanes) {
        depthwise_panel<LaneSource::kOwn, 4>(layer, windows, pixels, channel, to);
        channel += 3 * kLanes;
      } else if (left >= kLanes) {
        depthwise_panel<LaneSource::kOwn, 1>(layer, windows, pixels, channel, to);
      } else {
        depthwise_panel<LaneSource::kOwnTail, 1>(layer, windows, pixels, channel, to);
      }
    }
  }
}
