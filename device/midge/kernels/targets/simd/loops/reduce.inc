// The loops of VectorSum and VectorIndexOfExtreme. A run's last vector overlaps the one before it.

template <class T>
MIDGE_SIMD_INLINE auto total_of_run(const T* values, ptrdiff_t length) {
  using Sums = SumsOf<T>;
  const ptrdiff_t last = length - kLanes;
  const I32 unseen = ~first_bytes(static_cast<int32_t>(-length & (kLanes - 1)) * 4);
  Sums sums = as<Sums>(as<I32>(widen(values + last)) & unseen);
  for (ptrdiff_t at = 0; at < last; at += kLanes) sums = plus(sums, widen(values + at));
  return add_across(sums, Sums{}, Sums{}, Sums{})[0];
}

// Folds `count` columns, which fill kVectors but for the last.
template <int kVectors, class Op, class T>
MIDGE_SIMD_INLINE void add_columns(const Reduction& shape, const Op& op, const T* first,
                                   const T* end, int32_t count, T* output) {
  const ptrdiff_t width = shape.width();
  TailReader<T, kVectors * kLanes> read(end);
  SumsOf<T> sums[kVectors] = {};
  for (ptrdiff_t k = 0, length = shape.length(); k < length; ++k) {
    const T* values = read(first + k * width);
    MIDGE_UNROLL
    for (int v = 0; v < kVectors; ++v) sums[v] = plus(sums[v], widen(values + v * kLanes));
  }
  typename Op::Partial totals[kVectors * kLanes];
  MIDGE_UNROLL
  for (int v = 0; v < kVectors; ++v) store(totals + v * kLanes, sums[v]);
  for (int32_t i = 0; i < count; ++i) output[i] = op.finish(op.start() + totals[i]);
}

template <class Op, class T>
MIDGE_SIMD void add_up(Target /*target*/, const Reduction shape, const Op op, const T* input,
                       T* output) {
  const int32_t width = shape.width();
  const int32_t rows = shape.outer(Reduction::kKept);
  const ptrdiff_t row_size = width * shape.length();
  const T* end = input + rows * row_size;
  for (int32_t row = 0; row < rows; ++row, input += row_size, output += width) {
    if (width == 1) {
      *output = op.finish(op.start() + total_of_run(input, row_size));
      continue;
    }
    int32_t at = 0;
    for (; at + 4 * kLanes <= width; at += 4 * kLanes) {
      add_columns<4>(shape, op, input + at, end, 4 * kLanes, output + at);
    }
    for (; at < width; at += kLanes) {
      add_columns<1>(shape, op, input + at, end, lesser<int32_t>(kLanes, width - at), output + at);
    }
  }
}

// Each value becomes a key, value * 2^16 + 65535 - index, so that the first of the best is
// greatest.
template <class T, class Index>
MIDGE_SIMD void find_extremes(Target /*target*/, const Reduction shape, bool largest,
                              const T* input, Index* output) {
  static constexpr int32_t kIndices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const int32_t length = shape.length();
  const I32 places = UINT16_MAX - widen(kIndices);
  const I32 inversion = splat(largest ? 0 : -1);
  for (int32_t rows = shape.outer(Reduction::kKept); rows > 0; --rows, input += length) {
    I32 keys = splat(INT32_MIN);
    for (int32_t next = 0; next < length; next += kLanes) {
      const int32_t at = lesser(next, length - kLanes);
      keys = maximum(keys, (widen(input + at) ^ inversion) * (1 << 16) + (places - at));
    }
    int32_t best = keys[0];
    MIDGE_UNROLL
    for (int i = 1; i < kLanes; ++i) best = greater<int32_t>(best, keys[i]);
    *output++ = ~best & UINT16_MAX;
  }
}
