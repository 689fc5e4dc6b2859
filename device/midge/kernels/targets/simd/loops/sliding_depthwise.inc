// The loops of SlidingDepthwise. Where the channels or the pixels do not fill a last vector or
// tile, it steps back and computes some of them again.

// One output row, and the rows of its windows that lie inside the image.
struct DepthwiseRow {
  const float* input;
  const float* weights;
  const float* bias;  // May be null.
  float* output;
  int32_t taps;
  ptrdiff_t channels;
  ptrdiff_t input_stride;  // From one row of taps to the next.
  ptrdiff_t weight_stride;
  Clamp<float> range;
};

// Computes kPixels outputs from `x` on. With kClips, their windows may leave the image's sides.
template <int kPixels, int kColumns, int kStride, bool kClips>
MIDGE_SIMD_INLINE void slide_tile(const DepthwiseRow& row, const WindowAxis& axis, ptrdiff_t x) {
  const ptrdiff_t channels = row.channels;
  const ptrdiff_t left = x * kStride - axis.padding;
  for (ptrdiff_t next = 0; next < channels; next += kLanes) {
    const ptrdiff_t channel = lesser(next, channels - kLanes);
    F32 sums[kPixels];
    const F32 bias = row.bias != nullptr ? widen(row.bias + channel) : F32{};
    MIDGE_UNROLL
    for (F32& sum : sums) sum = bias;
    for (int32_t tap = 0; tap < row.taps; ++tap) {
      const float* weights = row.weights + tap * row.weight_stride + channel;
      F32 factors[kColumns];
      MIDGE_UNROLL
      for (int k = 0; k < kColumns; ++k) factors[k] = widen(weights + k * channels);
      ptrdiff_t at = tap * row.input_stride + left * channels + channel;
      MIDGE_UNROLL
      for (int column = 0; column < (kPixels - 1) * kStride + kColumns; ++column, at += channels) {
        if (kClips && static_cast<size_t>(left + column) >= static_cast<size_t>(axis.input))
          continue;
        const F32 values = widen(row.input + at);
        MIDGE_UNROLL
        for (int i = 0; i < kPixels; ++i) {
          const int k = column - i * kStride;
          if (k >= 0 && k < kColumns) sums[i] = multiply_add(Floats(), sums[i], values, factors[k]);
        }
      }
    }
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      store(row.output + (x + i) * channels + channel, clamp_lanes(sums[i], row.range));
    }
  }
}

template <int kColumns, int kStride>
MIDGE_SIMD_NOINLINE void slide_row(const DepthwiseRow row, const WindowAxis axis) {
  constexpr int kPixels = kSlidingPixels;
  int32_t done = 0;
  for (; axis.output >= kPixels && axis.output - done > 1; done += kPixels) {
    const int32_t x = lesser(done, axis.output - kPixels);
    if (axis.origin(x) >= 0 && axis.origin(x + kPixels - 1) + kColumns <= axis.input) {
      slide_tile<kPixels, kColumns, kStride, false>(row, axis, x);
    } else {
      slide_tile<kPixels, kColumns, kStride, true>(row, axis, x);
    }
  }
  for (; done < axis.output; ++done) slide_tile<1, kColumns, kStride, true>(row, axis, done);
}

// It is a template so that only its users compile it.
template <class Params>
MIDGE_SIMD void slide_depthwise(Target /*target*/, const Params& p, const float* input,
                                const float* weights, const float* bias, float* output) {
  const Window& w = p.window;
  const ptrdiff_t channels = p.in_channels;
  const ptrdiff_t input_row = w.x.input * channels;
  const ptrdiff_t weight_row = w.x.kernel * channels;
  const auto slide = w.x.kernel == 3 ? (w.x.stride == 1 ? slide_row<3, 1> : slide_row<3, 2>)
                                     : (w.x.stride == 1 ? slide_row<5, 1> : slide_row<5, 2>);
  for (int32_t batch = 0; batch < w.batches; ++batch, input += w.y.input * input_row) {
    for (int32_t y = 0; y < w.y.output; ++y, output += w.x.output * channels) {
      const Taps rows = w.y.taps(y);
      const int32_t top = rows.end > rows.begin ? w.y.origin(y) + rows.begin * w.y.dilation : 0;
      slide({input + top * input_row, weights + rows.begin * weight_row, bias, output,
             rows.end - rows.begin, channels, w.y.dilation * input_row, weight_row, p.clamp},
            w.x);
    }
  }
}
