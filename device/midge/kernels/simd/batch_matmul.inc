// The loops of the float BatchMatMul. A slab of the right matrix is transposed onto the stack, and
// then serves every row of the left one.

constexpr int kSlabVectors = Target::kWidestPanel;
constexpr int32_t kSlabWidth = kSlabVectors * kLanes;
constexpr int32_t kSlabDepth = 128;

struct Slab {
  F32 weights[kSlabDepth][kSlabVectors];
  int32_t depth;
  int32_t columns;
  bool is_first;       // Otherwise the output holds the sums so far.
  Clamp<float> clamp;  // It lets everything through until the last.
};

template <int kRows>
MIDGE_SIMD_INLINE void multiply_slab(const Slab& slab, const float* left, ptrdiff_t left_stride,
                                     float* output, ptrdiff_t output_stride) {
  F32 sums[kRows][kSlabVectors] = {};
  for (ptrdiff_t at = 0; at < slab.depth; ++at) {
    MIDGE_SIMD_UNROLL
    for (int i = 0; i < kRows; ++i) {
      const auto shared = load_shared(Floats(), left + i * left_stride + at);
      MIDGE_SIMD_UNROLL
      for (int v = 0; v < kSlabVectors; ++v) {
        sums[i][v] = multiply_add(Floats(), sums[i][v], shared, slab.weights[at][v]);
      }
    }
  }
  const Clamp<float> range = slab.clamp;
  const bool is_first = slab.is_first;
  MIDGE_SIMD_UNROLL
  for (int v = 0; v < kSlabVectors; ++v) {
    const int32_t count = slab.columns - v * kLanes;
    MIDGE_SIMD_UNROLL
    for (int i = 0; i < kRows; ++i) {
      if (count <= 0) break;
      float* to = output + i * output_stride + v * kLanes;
      if (!is_first) sums[i][v] += count >= kLanes ? widen(to) : as<F32>(load_part(to, count * 4));
      store_first(to, as<I32>(clamp_lanes(sums[i][v], range)), count);
    }
  }
}

// `right` is [columns][depth]. It is a template so that only its users compile it.
template <class Shape>
MIDGE_SIMD void multiply_matrices(Target /*target*/, const Shape s, Clamp<float> range,
                                  const float* left, const float* right, float* output) {
  constexpr int kTall = 6;
  Slab slab;
  for (int32_t column = 0; column < s.columns; column += kSlabWidth) {
    for (int32_t at = 0; at < s.depth; at += kSlabDepth) {
      slab.depth = lesser(kSlabDepth, s.depth - at);
      slab.columns = lesser(kSlabWidth, s.columns - column);
      slab.is_first = at == 0;
      slab.clamp =
          at + slab.depth == s.depth ? range : Clamp<float>{lowest<float>(), highest<float>()};
      for (int32_t lane = 0; lane < kSlabWidth; ++lane) {
        const float* from = right + (column + lesser(lane, slab.columns - 1)) * s.depth + at;
        auto* to = reinterpret_cast<char*>(slab.weights) + lane * 4;
        for (ptrdiff_t i = 0, depth = slab.depth; i < depth; ++i)
          store_unaligned(to + i * kSlabWidth * 4, from[i]);
      }
      for (int32_t row = 0; row < s.rows;) {
        const float* from = left + row * s.depth + at;
        float* to = output + row * s.columns + column;
        if (row + kTall <= s.rows) {
          multiply_slab<kTall>(slab, from, s.depth, to, s.columns);
          row += kTall;
        } else {
          multiply_slab<1>(slab, from, s.depth, to, s.columns);
          row += 1;
        }
      }
    }
  }
}
