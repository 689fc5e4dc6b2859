// The loops of VectorResize. Each blend takes the steps of its scalar one, and rounds as it does.

template <class Vector>
struct Corners {
  Vector top_left;
  Vector top_right;
  Vector bottom_left;
  Vector bottom_right;
};

MIDGE_SIMD_INLINE F32 blend_lanes(const Corners<F32>& c, float y, float x) {
  return unfused(c.top_left * (1 - y) * (1 - x)) + unfused(c.bottom_left * y * (1 - x)) +
         unfused(c.top_right * (1 - y) * x) + unfused(c.bottom_right * y * x);
}

MIDGE_SIMD_INLINE I32 blend_lanes(const Corners<I32>& c, float y, float x) {
  const Corners<F32> reals = {to_floats(c.top_left), to_floats(c.top_right),
                              to_floats(c.bottom_left), to_floats(c.bottom_right)};
  return truncate(blend_lanes(reals, y, x) + 0.5F);
}

MIDGE_SIMD_INLINE I32 blend_lanes(const Corners<I32>& c, int32_t y, int32_t x) {
  const I32 top = c.top_left * 1024 + (c.top_right - c.top_left) * x;
  const I32 bottom = c.bottom_left * 1024 + (c.bottom_right - c.bottom_left) * x;
  const I32 sum = top * 1024 + (bottom - top) * y;
  return (sum + (1 << 19) + (sum >> 31)) >> 20;
}

template <class T, class Weight>
MIDGE_SIMD_INLINE void blend_pixel(const Corners<const T*>& from, const T* input_end, Weight y,
                                   Weight x, ptrdiff_t channels, T* output) {
  TailReader<T, kLanes> read(input_end);
  for (ptrdiff_t first = 0; first < channels; first += kParts<T> * kLanes) {
    SumsOf<T> parts[kParts<T>] = {};
    MIDGE_UNROLL
    for (int v = 0; v < kParts<T>; ++v) {
      const ptrdiff_t at = first + v * kLanes;
      if (at >= channels) break;
      const Corners<SumsOf<T>> corners = {
          widen(read(from.top_left + at)), widen(read(from.top_right + at)),
          widen(read(from.bottom_left + at)), widen(read(from.bottom_right + at))};
      parts[v] = blend_lanes(corners, y, x);
    }
    if constexpr (kIsFloat<T>) {
      store_first(output + first, as<I32>(parts[0]), channels - first);
    } else {
      const Narrower<T> narrow(0, {lowest<T>(), highest<T>()});
      store_first(output + first, narrow(parts[0], parts[1], parts[2], parts[3]), channels - first);
    }
  }
}

// `rows` are the output's, counted across batches.
template <class Blend, class Params, class T>
MIDGE_SIMD void resize_bilinear(Target /*target*/, Blend /*blend*/, const Params p, Part rows,
                                const T* input, T* output) {
  const ptrdiff_t channels = p.channels;
  const ptrdiff_t row_size = p.x.input * channels;
  const T* end = input + p.batches * p.y.input * row_size;
  output += rows.first * p.x.output * channels;
  for (int32_t row = rows.first; row < rows.end(); ++row) {
    const auto y = Blend::locate(p.y, p.half_pixel_centers, row % p.y.output);
    const T* image = input + row / p.y.output * p.y.input * row_size;
    const T* top = image + y.low * row_size;
    const T* bottom = image + y.high * row_size;
    for (int32_t out_x = 0; out_x < p.x.output; ++out_x, output += channels) {
      const auto x = Blend::locate(p.x, p.half_pixel_centers, out_x);
      const ptrdiff_t left = x.low * channels;
      const ptrdiff_t right = x.high * channels;
      blend_pixel<T>({top + left, top + right, bottom + left, bottom + right}, end, y.weight,
                     x.weight, channels, output);
    }
  }
}
