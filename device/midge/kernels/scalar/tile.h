// The inner loop of a product of matrices: the sums of a few pixels by a few channels stay in
// registers, so that a step takes kPixels + kChannels loads for kPixels * kChannels products.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/numeric.h"
#include "midge/kernels/scalar/hints.h"

namespace midge::scalar {

// What fits a register. Integers wrap: with zero points folded away, only the total is in range.
template <class Types>
using Partial = Conditional<kIsFloat<typename Types::Sum>, float, uint32_t>;

// This many products of 16 by 8 bits fit a Partial. Sums of 64 bits are made of such stretches.
constexpr int32_t kInt16Stretch = 256;

template <class Types, int kPixels, int kChannels>
class Tile {
 public:
  using Value = typename Types::Value;
  using Weight = typename Types::Weight;
  using Sum = typename Types::Sum;
  using Sums = Sum[kChannels][kPixels];

  // sums[c][i] = start(c) + Σ prepare(patches[i][k]) * filters[c][k], over k below `depth`.
  template <int kUnroll, class Start, class Prepare>
  MIDGE_ALWAYS_INLINE static void multiply(const Value* patches, const Weight* filters,
                                           int32_t depth, Start start, Prepare prepare,
                                           Sums& sums) {
    Tile tile(patches, filters, depth);
    if constexpr (sizeof(Sum) == sizeof(Partial<Types>)) {
      tile.for_each([&](auto& partial, int c, int /*i*/) { partial = start(c); });
      tile.template advance<kUnroll>(depth, prepare);
      tile.for_each([&](auto& partial, int c, int i) { sums[c][i] = static_cast<Sum>(partial); });
    } else {
      tile.for_each([&](auto& /*partial*/, int c, int i) { sums[c][i] = start(c); });
      for (int32_t left = depth; left > 0; left -= kInt16Stretch) {
        tile.for_each([](auto& partial, int /*c*/, int /*i*/) { partial = 0; });
        tile.template advance<kUnroll>(lesser(left, kInt16Stretch), prepare);
        tile.for_each([&](auto& partial, int c, int i) {
          sums[c][i] = wrapping_add<Sum>(sums[c][i], static_cast<int32_t>(partial));
        });
      }
    }
  }

 private:
  MIDGE_ALWAYS_INLINE Tile(const Value* patches, const Weight* filters, int32_t depth) {
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) patches_[i] = patches + i * depth;
    MIDGE_UNROLL
    for (int c = 0; c < kChannels; ++c) filters_[c] = filters + c * depth;
  }

  template <class Visit>
  MIDGE_ALWAYS_INLINE void for_each(Visit visit) {
    MIDGE_UNROLL
    for (int c = 0; c < kChannels; ++c) {
      MIDGE_UNROLL
      for (int i = 0; i < kPixels; ++i) visit(partials_[c][i], c, i);
    }
  }

  template <int kUnroll, class Prepare>
  MIDGE_ALWAYS_INLINE void advance(int32_t count, Prepare prepare) {
    const Value* end = patches_[0] + (count & -kUnroll);
    while (patches_[0] != end) step<kUnroll>(prepare);
    if constexpr (kUnroll > 1) {
      end += count & (kUnroll - 1);
      while (patches_[0] != end) step<1>(prepare);
    }
  }

  template <int kCount, class Prepare>
  MIDGE_ALWAYS_INLINE void step(Prepare prepare) {
    MIDGE_UNROLL
    for (int k = 0; k < kCount; ++k) {
      Partial<Types> values[kPixels];
      MIDGE_UNROLL
      for (int i = 0; i < kPixels; ++i) values[i] = prepare(patches_[i][k]);
      MIDGE_UNROLL
      for (int c = 0; c < kChannels; ++c) {
        const auto weight = static_cast<Partial<Types>>(filters_[c][k]);
        MIDGE_UNROLL
        for (int i = 0; i < kPixels; ++i) partials_[c][i] += values[i] * weight;
        MIDGE_UNROLL
        for (int i = 0; i < kPixels; ++i) settle(partials_[c][i]);
      }
    }
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) settle(patches_[i] += kCount);
    MIDGE_UNROLL
    for (int c = 0; c < kChannels; ++c) settle(filters_[c] += kCount);
  }

  const Value* patches_[kPixels];
  const Weight* filters_[kChannels];
  Partial<Types> partials_[kChannels][kPixels];
};

}  // namespace midge::scalar
