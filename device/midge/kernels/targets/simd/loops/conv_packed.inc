// The loops of the kernels with packed weights. See conv_plan.h.

template <class Scheme>
class PackedLayer {
 public:
  using Value = typename Scheme::Value;
  using Output = typename Scheme::Output;

  PackedLayer(const ConvParams<Output>& p, const void* table, PixelScales scales)
      : p_(p),
        plan_(*static_cast<const ConvPlan*>(table)),
        at_(Scheme::sections(plan_)),
        table_(static_cast<const uint8_t*>(table)),
        steps_(plan_.steps()),
        scales_(scales) {}

  const ConvPlan& plan() const { return plan_; }
  void skip_scales(int32_t pixels) { scales_.first += pixels * scales_.step; }

  // Computes `pixels` folded pixels. One panel's weights serve the whole band before the next's.
  MIDGE_SIMD void run_band(const uint8_t* staged, int32_t pixels, Part channels,
                           Output* output) const {
    const int32_t group_bytes = p_.in_channels / plan_.groups * Scheme::kStagedBytes;
    for (int32_t group = 0; group < plan_.groups; ++group) {
      for (int32_t first = channels.first; first < channels.end();) {
        const int32_t vectors = Unit::panel_vectors(plan_.channels - first);
        const int32_t slot = group * plan_.padded_channels + first;
        const uint8_t* inputs =
            staged + (Scheme::kDepthwise ? first * Scheme::kStagedBytes : group * group_bytes);
        const PanelOutput<Output> out = {output + group * plan_.channels + first,
                                         lesser(vectors * kLanes, plan_.channels - first),
                                         plan_.groups * plan_.channels};
        if (vectors == Unit::kWidestPanel) {
          run_panel<Unit::kWidestPanel>(inputs, slot, pixels, out);
        } else if (vectors == 1) {
          run_panel<1>(inputs, slot, pixels, out);
        } else if constexpr (Unit::kWidestPanel > 2) {
          run_panel<2>(inputs, slot, pixels, out);
        }
        first += vectors * kLanes;
      }
    }
  }

 private:
  using Unit = typename Scheme::Target;
  using Products = typename Scheme::Format;
  using Bias = typename Scheme::Types::Sum;
  using Sums = SumsOf<Value>;
  using Operand = decltype(load_lanes(Products(), nullptr));
  static constexpr int kBufferVectors = 96;  // A whole number of tiles of any shape.
  static constexpr int kOperandBytes = kLanes * Scheme::kWeightBytes;

  template <class T>
  const T* section(int64_t offset) const {
    return reinterpret_cast<const T*>(table_ + offset);
  }

  // Where a tile's sums go, [pixel][vector].
  struct Destination {
    uint8_t* first;
    ptrdiff_t pixel_bytes;
  };

  template <int kPixels, int kVectors>
  MIDGE_SIMD_INLINE void run_tile(const uint8_t* inputs, const int32_t* pixel_offsets, int32_t slot,
                                  Destination to) const {
    const uint8_t* pixels[kPixels];
    Sums sums[kPixels][kVectors];
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      pixels[i] = inputs + pixel_offsets[i];
      MIDGE_UNROLL
      for (int v = 0; v < kVectors; ++v) {
        const Bias* bias = section<Bias>(at_.biases) + slot + v * kLanes;
        sums[i][v] = kIsSame<Bias, typename Products::Sum> ? load<Sums>(bias) : Sums{};
      }
    }

    const uint8_t* packed = table_ + at_.weights + slot * steps_ * Scheme::kWeightBytes;
    const auto* step = section<int32_t>(at_.step_offsets);
    const int32_t* end = step + steps_;
    do {
      const ptrdiff_t offset = *step;
      Operand weights[kVectors];
      MIDGE_UNROLL
      for (int v = 0; v < kVectors; ++v, packed += kOperandBytes) {
        weights[v] = load_lanes(Products(), packed);
      }
      MIDGE_UNROLL
      for (int i = 0; i < kPixels; ++i) add_step(sums[i], pixels[i] + offset, weights);
    } while (++step != end);

    const Clamp<Output> range = p_.clamp;
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      MIDGE_UNROLL
      for (int v = 0; v < kVectors; ++v) {
        if constexpr (kIsFloat<Value>) sums[i][v] = clamp_lanes(sums[i][v], range);
        store(to.first + i * to.pixel_bytes + v * kVectorBytes, sums[i][v]);
      }
    }
  }

  template <int kVectors>
  MIDGE_SIMD_INLINE static void add_step(Sums (&sums)[kVectors], const uint8_t* inputs,
                                         const Operand (&weights)[kVectors]) {
    if constexpr (Scheme::kDepthwise) {
      MIDGE_UNROLL
      for (int v = 0; v < kVectors; ++v) {
        const Operand own = load_lanes(Products(), inputs + v * kOperandBytes);
        sums[v] = multiply_add(Products(), sums[v], own, weights[v]);
      }
    } else {
      const auto shared = load_shared(Products(), inputs);
      MIDGE_UNROLL
      for (int v = 0; v < kVectors; ++v) {
        sums[v] = multiply_add(Products(), sums[v], shared, weights[v]);
      }
    }
  }

  template <int kVectors>
  MIDGE_SIMD_NOINLINE void run_tiles(const uint8_t* inputs, int32_t first, int32_t pixels,
                                     int32_t slot, Destination to) const {
    constexpr int kTall = Unit::tile_pixels(kVectors);
    constexpr int kHalf = kTall / 2;
    const int32_t* offsets = section<int32_t>(at_.pixel_offsets) + first;
    for (int32_t done = 0; done < pixels;) {
      // A short tile of floats waits for its sums, so it is quicker to compute some pixels twice.
      const int32_t left = pixels - done;
      const bool is_tall = left >= kTall || (kIsFloat<Value> && left > kHalf && pixels >= kTall);
      const bool is_half = left >= kHalf || (kIsFloat<Value> && left > 1 && pixels >= kHalf);
      const int32_t count = is_tall ? kTall : is_half ? kHalf : 1;
      const int32_t at = lesser(done, pixels - count);
      const Destination tile = {to.first + at * to.pixel_bytes, to.pixel_bytes};
      if (is_tall) {
        run_tile<kTall, kVectors>(inputs, offsets + at, slot, tile);
      } else if (kHalf > 1 && is_half) {  // NOLINT(bugprone-branch-clone): where kHalf is 1.
        run_tile<kHalf, kVectors>(inputs, offsets + at, slot, tile);
      } else {
        run_tile<1, kVectors>(inputs, offsets + at, slot, tile);
      }
      done += count;
    }
  }

  template <int kVectors>
  MIDGE_SIMD_INLINE void run_panel(const uint8_t* inputs, int32_t slot, int32_t pixels,
                                   PanelOutput<Output> out) const {
    if (kIsFloat<Value> && out.channels == kVectors * kLanes) {
      const Destination direct = {reinterpret_cast<uint8_t*>(out.first), ptrdiff_t{out.stride} * 4};
      run_tiles<kVectors>(inputs, 0, pixels, slot, direct);
      return;
    }
    constexpr int32_t kAtOnce = kBufferVectors / kVectors;
    Sums sums[kBufferVectors];
    for (int32_t first = 0; first < pixels; first += kAtOnce) {
      const int32_t count = lesser(kAtOnce, pixels - first);
      const Destination buffer = {reinterpret_cast<uint8_t*>(sums), kVectors * kVectorBytes};
      run_tiles<kVectors>(inputs, first, count, slot, buffer);
      write<kVectors>(slot, sums, first, count,
                      {out.first + first * out.stride, out.channels, out.stride});
    }
  }

  template <int kVectors>
  MIDGE_SIMD_INLINE void write(int32_t slot, Sums* sums, int32_t first, int32_t pixels,
                               PanelOutput<Output> out) const {
    const int32_t* mantissas = section<int32_t>(at_.mantissas);
    const int8_t* shifts = section<int8_t>(at_.shifts);
    if constexpr (kIsFloat<Value>) {
      write_floats<kVectors>(p_.clamp, sums, pixels, out);
    } else if constexpr (Scheme::kHybrid) {
      write_hybrid<kVectors>(slot, sums, first, pixels, out);
    } else if constexpr (sizeof(Value) == 1) {
      PanelMultipliers<kVectors> by;
      MIDGE_UNROLL
      for (int v = 0; v < kVectors; ++v) {
        by.mantissas[v] = widen(mantissas + slot + v * kLanes);
        by.shifts[v] = widen(shifts + slot + v * kLanes);
      }
      requantize(p_, by, sums, pixels, out);
    } else {
      const Clamp<Output> range = p_.clamp;
      for (int32_t c = 0; c < out.channels; ++c) {
        const Multiplier by = {mantissas[slot + c], shifts[slot + c]};
        const Bias bias = section<Bias>(at_.biases)[slot + c];
        for (int32_t i = 0; i < pixels; ++i) {
          const Bias sum = load_unaligned<int32_t>(sums + i * kVectors, c);
          const int32_t value = rescale(wrapping_add(sum, bias), by);
          out.first[i * out.stride + c] = range(wrapping_add<int32_t>(value, p_.output_zero));
        }
      }
    }
  }

  template <int kVectors>
  MIDGE_SIMD_INLINE void write_hybrid(int32_t slot, const I32* sums, int32_t first, int32_t pixels,
                                      PanelOutput<float> out) const {
    const Clamp<float> range = p_.clamp;
    for (int v = 0; v * kLanes < out.channels; ++v, slot += kLanes) {
      const U32 totals = load<U32>(section<int32_t>(at_.totals) + slot);
      const F32 weight_scales = widen(section<float>(at_.mantissas) + slot);
      const F32 biases = widen(section<float>(at_.biases) + slot);
      const RowScale* row = scales_.first + first * scales_.step;
      for (ptrdiff_t i = 0, step = scales_.step; i < pixels; ++i, row += step) {
        const auto zero = static_cast<uint32_t>(row->zero + Products::template kOffset<Value>);
        const F32 sum = to_floats(as<I32>(as<U32>(sums[i * kVectors + v]) - totals * zero));
        const F32 values = unfused(sum * (row->scale * weight_scales)) + biases;
        store_first(out.first + i * out.stride + v * kLanes, as<I32>(clamp_lanes(values, range)),
                    out.channels - v * kLanes);
      }
    }
  }

  const ConvParams<Output>& p_;
  const ConvPlan& plan_;
  ConvSections at_;
  const uint8_t* table_;
  ptrdiff_t steps_;
  PixelScales scales_;  // From the band's first pixel on.
};

// Computes some `channels` of each group, in whole panels. `scales` is for a hybrid layer.
template <class Scheme, class Value, class Output>
MIDGE_SIMD void convolve_packed(Target /*target*/, Scheme /*scheme*/, const ConvParams<Output>& p,
                                Part channels, const Value* input, const void* table,
                                Output* output, void* scratch, PixelScales scales = {}) {
  PackedLayer<Scheme> layer(p, table, scales);
  const ConvPlan& plan = layer.plan();
  const Stager<Scheme> stager(p, plan, input);
  const Window& w = p.window;
  auto* staged = reinterpret_cast<uint8_t*>(
      round_up<uintptr_t>(reinterpret_cast<uintptr_t>(scratch), kVectorBytes));

  if (plan.is_pointwise != 0) {
    const int32_t total = w.output_pixels() / plan.fold;
    for (int32_t first = 0; first < total; first += plan.band_rows) {
      const int32_t pixels = lesser(plan.band_rows, total - first);
      const Value* values = input + first * plan.fold * p.in_channels;
      const auto* band = reinterpret_cast<const uint8_t*>(values);
      if (!Scheme::reads_in_place(plan)) {
        stager.stage_values(values, pixels * plan.fold * p.in_channels, staged);
        band = staged;
      }
      layer.run_band(band, pixels, channels, output + first * plan.fold * p.out_channels);
      layer.skip_scales(pixels);
    }
    return;
  }
  for (int32_t batch = 0; batch < w.batches; ++batch) {
    for (int32_t y = 0; y < w.y.output; y += plan.band_rows) {
      const int32_t rows = lesser(plan.band_rows, w.y.output - y);
      stager.stage_rows(input + batch * w.y.input * w.x.input * p.in_channels, y, rows, staged);
      layer.run_band(staged, rows * (w.x.output / plan.fold), channels, output);
      output += rows * w.x.output * p.out_channels;
    }
  }
}

template <class Scheme>
MIDGE_SIMD void convolve_hybrid(Target target, Scheme scheme, const ConvParams<float>& p,
                                Part channels, const int8_t* input, const void* table,
                                const RowScale* scales, float* output, void* scratch) {
  const Window& w = p.window;
  if (static_cast<const ConvPlan*>(table)->is_pointwise != 0 && w.output_pixels() == w.batches) {
    convolve_packed(target, scheme, p, channels, input, table, output, scratch, {scales, 1});
    return;
  }
  // Each image has its own zero point to pad with.
  ConvParams<float> image = p;
  image.window.batches = 1;
  for (int32_t batch = 0; batch < w.batches; ++batch) {
    image.input_zero = static_cast<int16_t>(scales[batch].zero);
    convolve_packed(target, scheme, image, channels,
                    input + batch * w.y.input * w.x.input * p.in_channels, table,
                    output + batch * w.y.output * w.x.output * p.out_channels, scratch,
                    {scales + batch, 0});
  }
}
