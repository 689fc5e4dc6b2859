// The loops of ThinConv. A pixel's sum is the same whether it is computed alone or with others.

// The rows of a window that lie inside the image, as runs of `length` consecutive values.
struct ThinRuns {
  const float* input;
  const float* weights;
  int32_t count;
  ptrdiff_t length;
  ptrdiff_t input_stride;
  ptrdiff_t weight_stride;
  ptrdiff_t pixel_stride;
};

// Gives the sums of kPixels neighbours in the first lanes. Sums is a parameter because only the
// baseline sets have add_across().
template <int kPixels, class Sums = F32>
MIDGE_SIMD_INLINE Sums add_thin_products(const ThinRuns& runs) {
  const ptrdiff_t whole = runs.length - runs.length % kLanes;
  const auto rest = static_cast<int>((runs.length - whole) * sizeof(float));
  // The rest is read as the end of a last vector, unless the run is shorter than one.
  const ptrdiff_t last = runs.length - kLanes;
  const I32 unseen = ~first_bytes(kVectorBytes - rest);
  Sums sums[kThinPixels] = {};
  for (int32_t run = 0; run < runs.count; ++run) {
    const float* input = runs.input + run * runs.input_stride;
    const float* weights = runs.weights + run * runs.weight_stride;
    for (ptrdiff_t at = 0; at < whole; at += kLanes) {
      const F32 factors = widen(weights + at);
      MIDGE_UNROLL
      for (int i = 0; i < kPixels; ++i) {
        sums[i] =
            multiply_add(Floats(), sums[i], widen(input + i * runs.pixel_stride + at), factors);
      }
    }
    if (rest == 0) continue;
    const I32 factors = last >= 0 ? load(weights + last) & unseen : load_part(weights, rest);
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      const float* own = input + i * runs.pixel_stride;
      const I32 values = last >= 0 ? load(own + last) & unseen : load_part(own, rest);
      sums[i] = multiply_add(Floats(), sums[i], as<F32>(values), as<F32>(factors));
    }
  }
  return add_across(sums[0], sums[1], sums[2], sums[3]);
}

template <int kPixels>
MIDGE_SIMD_INLINE void write_thin_pixels(const ConvParams<float>& p, ThinRuns runs,
                                         const float* bias, float* output) {
  for (int32_t filter = 0; filter < p.out_channels; ++filter) {
    const F32 sums = add_thin_products<kPixels>(runs) + (bias != nullptr ? bias[filter] : 0);
    const F32 values = clamp_lanes(sums, p.clamp);
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) output[i * p.out_channels + filter] = values[i];
    runs.weights += p.window.y.kernel * runs.weight_stride;
  }
}

// It is a template so that only its users compile it.
template <class Params>
MIDGE_SIMD void convolve_thin(Target /*target*/, const Params p, const float* input,
                              const float* weights, const float* bias, float* output) {
  const Window& w = p.window;
  const ptrdiff_t channels = p.in_channels;
  const ptrdiff_t input_row = w.x.input * channels;
  const ptrdiff_t weight_row = w.x.kernel * channels;
  for (int32_t line = 0; line < w.batches * w.y.output; ++line) {
    const int32_t y = line % w.y.output;
    const Taps rows = w.y.taps(y);
    const int32_t top = line / w.y.output * w.y.input + w.y.origin(y) + rows.begin * w.y.dilation;
    for (int32_t x = 0; x < w.x.output;) {
      const int32_t left = w.x.origin(x);
      const int32_t begin = greater<int32_t>(left, 0);
      const int32_t end = lesser(left + w.x.kernel, w.x.input);
      ThinRuns runs = {
          input, weights, 0, 0, w.y.dilation * input_row, weight_row, w.x.stride * channels};
      if (rows.begin < rows.end && begin < end) {
        runs.input += top * input_row + begin * channels;
        runs.weights += rows.begin * weight_row + (begin - left) * channels;
        runs.count = rows.end - rows.begin;
        runs.length = (end - begin) * channels;
      }
      const bool are_whole = left >= 0 && x + kThinPixels <= w.x.output &&
                             w.x.origin(x + kThinPixels - 1) + w.x.kernel <= w.x.input;
      if (are_whole) {
        write_thin_pixels<kThinPixels>(p, runs, bias, output);
      } else {
        write_thin_pixels<1>(p, runs, bias, output);
      }
      x += are_whole ? kThinPixels : 1;
      output += (are_whole ? kThinPixels : 1) * p.out_channels;
    }
  }
}
