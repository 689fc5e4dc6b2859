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

template <class Types>
MIDGE_ALWAYS_INLINE typename Types::Sum to_sum(Partial<Types> partial) {
  return static_cast<Conditional<kIsFloat<Partial<Types>>, float, int32_t>>(partial);
}

// This many products of 17 by 8 bits fit a Partial. Sums of 64 bits are made of such stretches.
constexpr int32_t kInt16Stretch = 256;

// Patches are rows of `depth` elements.
template <class Types, int kPixels, int kChannels>
class Tile {
 public:
  using Value = typename Types::Value;
  using Weight = typename Types::Weight;
  using Sum = typename Types::Sum;

  // sums[c][i] += Σ (patches[i][k] - zero) * filters[c][k]. A constant zero of 0 costs nothing.
  template <int kUnroll>
  MIDGE_ALWAYS_INLINE static void multiply(const Value* patches, const Weight* filters,
                                           int32_t depth, int32_t filter_stride, int32_t zero,
                                           Sum (&sums)[kChannels][kPixels]) {
    constexpr bool kWide = sizeof(Sum) > sizeof(Partial<Types>);
    const Value* rows[kPixels];
    const Weight* columns[kChannels];
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) rows[i] = patches + i * depth;
    MIDGE_UNROLL
    for (int c = 0; c < kChannels; ++c) columns[c] = filters + c * filter_stride;

    int32_t left = depth;
    do {
      const int32_t count = kWide ? lesser(left, kInt16Stretch) : left;
      left -= count;
      Partials partials;
      MIDGE_UNROLL
      for (int n = 0; n < kChannels * kPixels; ++n) {
        partials[n] = kWide ? 0 : static_cast<Partial<Types>>(sums[n / kPixels][n % kPixels]);
      }
      const Value* end = rows[0] + (count & -kUnroll);
      while (rows[0] != end) step<kUnroll>(rows, columns, zero, partials);
      end += count & (kUnroll - 1);
      while (rows[0] != end) step<1>(rows, columns, zero, partials);
      MIDGE_UNROLL
      for (int n = 0; n < kChannels * kPixels; ++n) {
        Sum& sum = sums[n / kPixels][n % kPixels];
        sum =
            kWide ? wrapping_add<Sum>(sum, to_sum<Types>(partials[n])) : to_sum<Types>(partials[n]);
      }
    } while (left != 0);
  }

 private:
  using Partials = Partial<Types>[kChannels * kPixels];

  template <int kCount>
  MIDGE_ALWAYS_INLINE static void step(const Value* (&rows)[kPixels],
                                       const Weight* (&columns)[kChannels], int32_t zero,
                                       Partials& partials) {
    MIDGE_UNROLL
    for (int k = 0; k < kCount; ++k) {
      Partial<Types> values[kPixels];
      MIDGE_UNROLL
      for (int i = 0; i < kPixels; ++i) values[i] = rows[i][k] - zero;
      MIDGE_UNROLL
      for (int c = 0; c < kChannels; ++c) {
        const auto weight = static_cast<Partial<Types>>(columns[c][k]);
        Partial<Types> products[kPixels];
        MIDGE_UNROLL
        for (int i = 0; i < kPixels; ++i) products[i] = values[i] * weight;
        MIDGE_UNROLL
        for (int i = 0; i < kPixels; ++i) accumulate(partials[c * kPixels + i], products[i]);
      }
    }
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) rows[i] = settled(rows[i] + kCount);
    MIDGE_UNROLL
    for (int c = 0; c < kChannels; ++c) columns[c] = settled(columns[c] + kCount);
  }
};

}  // namespace midge::scalar
