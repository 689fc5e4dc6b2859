// The loops of the float BatchMatMul. A slab of the right matrix is copied onto the stack, and then
// serves every row of the left one.

constexpr int kSlabVectors = Target::kWidestPanel;
constexpr int32_t kSlabWidth = kSlabVectors * kLanes;
constexpr int32_t kSlabDepth = 256;

struct Slab {
  F32 weights[kSlabDepth][kSlabVectors];
  int32_t depth;
  int32_t columns;
  bool is_first;       // Otherwise the output holds the sums so far.
  Clamp<float> clamp;  // It lets everything through until the last.

  // Weight (i, column) is from[i * stride + column], in a matrix that ends at `end`.
  MIDGE_SIMD_INLINE void copy(const float* from, ptrdiff_t stride, const float* end) {
    TailReader<float, kSlabWidth> read(end);
    for (ptrdiff_t i = 0, count = depth; i < count; ++i) {
      const float* row = read(from + i * stride);
      MIDGE_UNROLL
      for (int v = 0; v < kSlabVectors; ++v) weights[i][v] = widen(row + v * kLanes);
    }
  }

  // Weight (i, column) is from[column * stride + i].
  MIDGE_SIMD_INLINE void transpose(const float* from, ptrdiff_t stride) {
    for (int32_t lane = 0; lane < kSlabWidth; ++lane) {
      const float* column = from + lesser(lane, columns - 1) * stride;
      auto* to = reinterpret_cast<char*>(weights) + lane * 4;
      for (ptrdiff_t i = 0, count = depth; i < count; ++i) {
        store_unaligned(to + i * kSlabWidth * 4, column[i]);
      }
    }
  }
};

template <int kRows, int kVectors>
MIDGE_SIMD_INLINE void multiply_tile(const Slab& slab, const float* left, ptrdiff_t left_stride,
                                     float* output, ptrdiff_t output_stride) {
  F32 sums[kRows][kVectors] = {};
  for (ptrdiff_t at = 0; at < slab.depth; ++at) {
    MIDGE_UNROLL
    for (int i = 0; i < kRows; ++i) {
      const auto shared = load_shared(Floats(), left + i * left_stride + at);
      MIDGE_UNROLL
      for (int v = 0; v < kVectors; ++v) {
        sums[i][v] = multiply_add(Floats(), sums[i][v], shared, slab.weights[at][v]);
      }
    }
  }
  const Clamp<float> range = slab.clamp;
  const bool is_first = slab.is_first;
  const int32_t columns = slab.columns;
  MIDGE_UNROLL
  for (int v = 0; v < kVectors; ++v) {
    const int32_t count = columns - v * kLanes;
    MIDGE_UNROLL
    for (int i = 0; i < kRows; ++i) {
      if (count <= 0) break;
      float* to = output + i * output_stride + v * kLanes;
      if (!is_first) sums[i][v] += count >= kLanes ? widen(to) : as<F32>(load_part(to, count * 4));
      store_first(to, as<I32>(clamp_lanes(sums[i][v], range)), count);
    }
  }
}

template <int kVectors, class Shape>
MIDGE_SIMD_NOINLINE void multiply_slab(const Slab& slab, const Shape& s, Part rows,
                                       const float* left, float* output) {
  constexpr int kTall = 6;
  for (ptrdiff_t row = rows.first; row < rows.end();) {
    const float* from = left + row * s.depth;
    float* to = output + row * s.columns;
    if (row + kTall <= rows.end()) {
      multiply_tile<kTall, kVectors>(slab, from, s.depth, to, s.columns);
      row += kTall;
    } else if (row + 2 <= rows.end()) {
      multiply_tile<2, kVectors>(slab, from, s.depth, to, s.columns);
      row += 2;
    } else {
      multiply_tile<1, kVectors>(slab, from, s.depth, to, s.columns);
      row += 1;
    }
  }
}

// Computes some rows of one matrix of the output.
template <class Shape>
MIDGE_SIMD_INLINE void multiply_rows(const Shape& s, Part rows, bool by_columns, Clamp<float> range,
                                     const float* left, const float* right, float* output) {
  Slab slab;
  for (int32_t column = 0; column < s.columns; column += kSlabWidth) {
    for (int32_t at = 0; at < s.depth; at += kSlabDepth) {
      slab.depth = lesser(kSlabDepth, s.depth - at);
      slab.columns = lesser(kSlabWidth, s.columns - column);
      slab.is_first = at == 0;
      slab.clamp =
          at + slab.depth == s.depth ? range : Clamp<float>{lowest<float>(), highest<float>()};
      if (by_columns) {
        slab.copy(right + at * s.columns + column, s.columns, right + s.depth * s.columns);
      } else {
        slab.transpose(right + column * s.depth + at, s.depth);
      }
      if (slab.columns <= kLanes) {
        multiply_slab<1>(slab, s, rows, left + at, output + column);
      } else {
        multiply_slab<kSlabVectors>(slab, s, rows, left + at, output + column);
      }
    }
  }
}

// It is a template so that only its users compile it.
template <class Shape>
MIDGE_SIMD void multiply_matrices(Target /*target*/, const Shape s, bool by_columns,
                                  Clamp<float> range, const float* left, const float* right,
                                  float* output) {
  // A block of rows stays in the cache from slab to slab, yet repays making them all again.
  const int32_t block = by_columns ? 96 : 384;
  for (int32_t row = 0; row < s.rows; row += block) {
    multiply_rows(s, {row, lesser(block, s.rows - row)}, by_columns, range, left, right, output);
  }
}
