// The loops of InPlaceConv. A tile is up to two patches by four filters, and its vectors run along
// the depth, so that both operands are read in the order in which they are stored.

template <class Value, class Weight>
class DotProducts {
 public:
  using Sums = SumsOf<Value>;
  using Sum = Conditional<kIsFloat<Value>, float, int32_t>;

  MIDGE_SIMD_INLINE DotProducts(const ConvParams<Value>& p, const Weight* weights)
      : input_zero_(repeat(p.input_zero)),
        weight_zero_(repeat(p.weight_zero)),
        depth_(p.depth()),
        whole_(depth_ / kStep * kStep),
        weights_end_(weights + depth_ * p.out_channels) {
    using Lane = Conditional<kIsFloat<Value>, int32_t, int16_t>;
    Lane mask[kStep];
    for (int i = 0; i < kStep; ++i) mask[i] = i < depth_ - whole_ ? -1 : 0;
    tail_mask_ = load(mask);
  }

  // Fills sums[patch * sums_stride + filter], and up to three more after each patch's.
  template <int kPatches>
  MIDGE_SIMD_NOINLINE void multiply(const Value* patch, ptrdiff_t patch_stride,
                                    const Value* patches_end, const Weight* filters, int32_t count,
                                    Sum* sums, ptrdiff_t sums_stride) const {
    Sums tails[kPatches] = {};
    TailReader<Value, kStep> read_input(patches_end);
    MIDGE_SIMD_UNROLL
    for (int i = 0; i < kPatches; ++i) {
      if (whole_ < depth_) tails[i] = masked(inputs(read_input(patch + i * patch_stride + whole_)));
    }

    TailReader<Weight, kStep> read_weights(weights_end_);
    for (int32_t first = 0; first < count; first += 4) {
      const Weight* filter[4];
      MIDGE_SIMD_UNROLL
      for (int f = 0; f < 4; ++f) filter[f] = filters + lesser(first + f, count - 1) * depth_;

      Sums tile[kPatches][4] = {};
      if (whole_ < depth_) {
        MIDGE_SIMD_UNROLL
        for (int f = 0; f < 4; ++f) {
          const Sums tail = weights(read_weights(filter[f] + whole_));
          add_products(tile, f, tails, kIsFloat<Value> ? masked(tail) : tail);
        }
      }
      for (ptrdiff_t at = 0; at < whole_; at += kStep) {
        Sums values[kPatches];
        MIDGE_SIMD_UNROLL
        for (int i = 0; i < kPatches; ++i) values[i] = inputs(patch + i * patch_stride + at);
        MIDGE_SIMD_UNROLL
        for (int f = 0; f < 4; ++f) add_products(tile, f, values, weights(filter[f] + at));
      }
      MIDGE_SIMD_UNROLL
      for (int i = 0; i < kPatches; ++i) {
        const Sums totals = add_across(tile[i][0], tile[i][1], tile[i][2], tile[i][3]);
        __builtin_memcpy(sums + i * sums_stride + first, &totals, 4 * sizeof(Sum));
      }
    }
  }

 private:
  using Products = Conditional<kIsFloat<Value>, Floats, ShortPairs>;
  static constexpr int kStep = kLanes * Products::kDepth;

  MIDGE_SIMD_INLINE Sums inputs(const Value* at) const {
    if constexpr (kIsFloat<Value>) {
      return load<F32>(at);
    } else {
      return subtract_shorts(widen_to_shorts(at), input_zero_);
    }
  }
  MIDGE_SIMD_INLINE Sums weights(const Weight* at) const {
    if constexpr (kIsFloat<Weight>) {
      return load<F32>(at);
    } else if constexpr (kIsSigned<Weight>) {
      return widen_to_shorts(at);
    } else {
      return subtract_shorts(widen_to_shorts(at), weight_zero_);
    }
  }
  MIDGE_SIMD_INLINE Sums masked(Sums values) const {
    return as<Sums>(as<I32>(values) & tail_mask_);
  }

  template <int kPatches>
  MIDGE_SIMD_INLINE static void add_products(Sums (&tile)[kPatches][4], int filter,
                                             const Sums (&values)[kPatches], Sums factors) {
    MIDGE_SIMD_UNROLL
    for (int i = 0; i < kPatches; ++i) {
      tile[i][filter] = multiply_add(Products(), tile[i][filter], values[i], factors);
    }
  }

  I32 input_zero_;
  I32 weight_zero_;
  I32 tail_mask_;
  ptrdiff_t depth_;
  ptrdiff_t whole_;  // The part of the depth that fills vectors.
  const Weight* weights_end_;
};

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

template <class Value, class Weight, class Sum>
MIDGE_SIMD void convolve_in_place(Target /*target*/, const ConvParams<Value>& p, const Value* input,
                                  const Weight* weights, const Sum* bias, const void* table,
                                  Value* output, void* scratch) {
  constexpr int kVectors = Target::kWidestPanel;
  constexpr int32_t kWidth = kVectors * kLanes;
  const DotProducts<Value, Weight> dots(p, weights);
  const int32_t inputs = p.in_channels / p.groups;
  const int32_t filters = p.out_channels / p.groups;
  const int32_t depth = p.depth();
  const int32_t total = p.window.output_pixels();
  const bool gathers = !p.window.is_pointwise();
  const int32_t at_once = gathers ? kPatchesAtOnce : kPixelsAtOnce;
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
        const Weight* panel = weights + channel * depth;
        for (int32_t i = 0; i < pixels; i += 2) {
          const Value* patch = patches + i * stride;
          if (i + 1 < pixels) {
            dots.template multiply<2>(patch, stride, end, panel, count, sums + i * kWidth, kWidth);
          } else {
            dots.template multiply<1>(patch, stride, end, panel, count, sums + i * kWidth, kWidth);
          }
        }
        Value* to = output + first * p.out_channels + channel;
        add_bias_and_write<kVectors>(p, bias, table, channel, vectors, pixels,
                                     {to, count, p.out_channels});
      }
    }
  }
}
