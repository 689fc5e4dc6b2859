// The loops of InPlaceConv.

// Copies the window of one pixel and one group, with the zero point for padding.
template <class Value>
MIDGE_SIMD_INLINE void gather_patch(const ConvParams<Value>& p, const Value* group, int32_t inputs,
                                    const PixelCursor& at, Value* patch) {
  const Window& w = p.window;
  const ClippedWindow window(w, at);
  if (window.rows * window.columns < w.taps()) {
    memset(patch, p.input_zero, w.taps() * inputs * sizeof(Value));
  }
  const bool consecutive = p.groups == 1 && w.x.dilation == 1;
  const int32_t runs = consecutive ? 1 : window.columns;
  const size_t bytes = (consecutive ? window.columns : 1) * inputs * sizeof(Value);
  for (int32_t row = 0; row < window.rows; ++row) {
    for (int32_t run = 0; run < runs; ++run) {
      const int32_t pixel =
          window.first_pixel + row * w.y.dilation * w.x.input + run * w.x.dilation;
      Value* to = patch + (window.first_tap + row * w.x.kernel + run) * inputs;
      if (bytes <= 64) {
        copy_few(to, group + pixel * p.in_channels, bytes);
      } else {
        memcpy(to, group + pixel * p.in_channels, bytes);
      }
    }
  }
}

// Fills sums[pixel][the widest panel].
template <class Value, class Weight, class Sum>
MIDGE_SIMD_NOINLINE void multiply_panel(const DotProducts<Value, Weight>& shared,
                                        Rows<Value> patches, int32_t pixels, Rows<Weight> filters,
                                        int32_t count, Sum* sums) {
  constexpr int32_t kWidth = Target::kWidestPanel * kLanes;
  const DotProducts<Value, Weight> dots = shared;  // A copy can stay in registers.
  for (; pixels >= 2; pixels -= 2, patches.first += 2 * patches.stride, sums += 2 * kWidth) {
    dots.template multiply<2>(patches, filters, count, sums, kWidth);
  }
  if (pixels == 1) dots.template multiply<1>(patches, filters, count, sums, kWidth);
}

template <class Value, class Weight, class Sum>
MIDGE_SIMD void convolve_in_place(Target /*target*/, const ConvParams<Value>& p, const Value* input,
                                  const Weight* weights, const Sum* bias, const void* table,
                                  Value* output, void* scratch) {
  constexpr int kVectors = Target::kWidestPanel;
  constexpr int32_t kWidth = kVectors * kLanes;
  const DotProducts<Value, Weight> dots(p.depth(), p.input_zero, p.weight_zero);
  const int32_t inputs = p.in_channels / p.groups;
  const int32_t filters = p.out_channels / p.groups;
  const int32_t depth = p.depth();
  const int32_t total = p.window.output_pixels();
  const bool gathers = !p.window.is_pointwise();
  const int32_t at_once = pixels_at_once(p);
  const ptrdiff_t stride = gathers ? depth : p.in_channels;
  SumsOf<Sum> vectors[kPixelsAtOnce * kVectors];
  for (int32_t i = 0; i < lesser(at_once, total) * kVectors; ++i) vectors[i] = SumsOf<Sum>{};
  auto* sums = reinterpret_cast<Sum*>(vectors);

  PixelCursor next;
  for (int32_t first = 0; first < total; first += at_once) {
    const int32_t pixels = lesser(at_once, total - first);
    const PixelCursor start = next;
    for (int32_t group = 0; group < p.groups; ++group) {
      const Value* patches = input + group * inputs;
      if (gathers) {
        next = start;
        for (int32_t i = 0; i < pixels; ++i, next.advance(p.window)) {
          gather_patch(p, patches, inputs, next, static_cast<Value*>(scratch) + i * depth);
        }
      }
      patches = gathers ? static_cast<const Value*>(scratch) : patches + first * stride;
      const Value* end = gathers ? patches + pixels * stride : input + total * stride;

      for (int32_t done = 0; done < filters; done += kWidth) {
        const int32_t channel = group * filters + done;
        const int32_t count = lesser(kWidth, filters - done);
        const Rows<Weight> panel = {weights + channel * depth, depth,
                                    weights + p.out_channels * depth};
        multiply_panel(dots, {patches, stride, end}, pixels, panel, count, sums);
        Value* to = output + first * p.out_channels + channel;
        add_bias_and_write<kVectors>(p, bias, table, channel, vectors, pixels,
                                     {to, count, p.out_channels});
      }
    }
  }
}
