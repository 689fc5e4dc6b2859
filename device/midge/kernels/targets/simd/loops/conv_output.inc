// Turns a panel's sums, [pixel][kVectors], into outputs. The sums pass through memory so that this
// long code exists once, and not in every shape of tile.

template <int kVectors>
struct PanelMultipliers {
  I32 mantissas[kVectors];
  I32 shifts[kVectors];
};

template <class Rescale, int kVectors, class Value>
MIDGE_SIMD_INLINE void requantize_with(const ConvParams<Value>& p,
                                       const PanelMultipliers<kVectors>& by, const I32* sums,
                                       int32_t pixels, PanelOutput<Value> out) {
  constexpr int kPixels = 4 / kVectors;
  constexpr int kWidth = kVectors * kLanes;
  Rescale scales[kVectors];
  MIDGE_UNROLL
  for (int v = 0; v < kVectors; ++v) scales[v] = Rescale(by.mantissas[v], by.shifts[v]);
  const Narrower<Value> narrow(p.output_zero, p.clamp);
  const bool contiguous = out.channels == kWidth && (kPixels == 1 || out.stride == kWidth);

  for (ptrdiff_t pixel = 0; pixel < pixels; pixel += kPixels, sums += 4) {
    const I32 bytes = narrow(scales[0](sums[0]), scales[1 % kVectors](sums[1]),
                             scales[2 % kVectors](sums[2]), scales[3 % kVectors](sums[3]));
    if (contiguous && pixel + kPixels <= pixels) {
      store(out.first + pixel * out.stride, bytes);
      continue;
    }
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      if (pixel + i == pixels) break;
      store_part(out.first + (pixel + i) * out.stride, bytes, i * kWidth, out.channels);
    }
  }
}

// `sums` has room for a multiple of four vectors.
template <int kVectors, class Value>
MIDGE_SIMD_NOINLINE void requantize(const ConvParams<Value>& p,
                                    const PanelMultipliers<kVectors>& by, I32* sums, int32_t pixels,
                                    PanelOutput<Value> out) {
  for (int32_t i = pixels * kVectors; i % 4 != 0; ++i) sums[i] = I32{};
  I32 shifts = by.shifts[0];
  MIDGE_UNROLL
  for (int v = 1; v < kVectors; ++v) shifts &= by.shifts[v];
  if (p.is_rectified() && !any_negative(~shifts)) {
    requantize_with<RectifiedScale>(p, by, sums, pixels, out);
  } else {
    requantize_with<Scale>(p, by, sums, pixels, out);
  }
}

template <int kVectors>
MIDGE_SIMD_INLINE void write_floats(const Clamp<float> range, const F32* sums, int32_t pixels,
                                    PanelOutput<float> out) {
  for (ptrdiff_t pixel = 0; pixel < pixels; ++pixel, sums += kVectors) {
    MIDGE_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      if (out.channels <= v * kLanes) break;
      store_first(out.first + pixel * out.stride + v * kLanes, as<I32>(clamp_lanes(sums[v], range)),
                  out.channels - v * kLanes);
    }
  }
}

// kLanes values of an array of `count`, from `first` on. Those past the end are zero.
template <class T>
MIDGE_SIMD_INLINE SumsOf<T> widen_within(const T* array, int32_t first, int32_t count) {
  if (first >= count) return SumsOf<T>{};
  TailReader<T, kLanes> read(array + count);
  return widen(read(array + first));
}

// For kernels that read the model's bias and a MultiplierTable. The panel starts at `channel`.
template <int kVectors, class Value, class Sum>
MIDGE_SIMD_NOINLINE void add_bias_and_write(const ConvParams<Value>& p, const Sum* bias,
                                            const void* table, int32_t channel, SumsOf<Sum>* sums,
                                            int32_t pixels, PanelOutput<Value> out) {
  for (int v = 0; v < kVectors && bias != nullptr; ++v) {
    const SumsOf<Sum> biases = widen_within(bias, channel + v * kLanes, p.out_channels);
    for (int32_t i = v; i < pixels * kVectors; i += kVectors) sums[i] = plus(sums[i], biases);
  }
  if constexpr (kIsFloat<Value>) {
    write_floats<kVectors>(p.clamp, sums, pixels, out);
  } else {
    const MultiplierTable multipliers(table, p.multiplier_count());
    PanelMultipliers<kVectors> by;
    for (int v = 0; v < kVectors; ++v) {
      const int32_t first = channel + v * kLanes;
      by.mantissas[v] = p.per_channel ? widen_within(multipliers.mantissas(), first, p.out_channels)
                                      : splat(multipliers[0].mantissa);
      by.shifts[v] = p.per_channel ? widen_within(multipliers.shifts(), first, p.out_channels)
                                   : splat(multipliers[0].shift);
    }
    requantize(p, by, sums, pixels, out);
  }
}
