// The inner loop of a product of matrices: the sums of a few pixels by a few channels stay in
// registers, so that a step takes kPixels + kChannels loads for kPixels * kChannels products.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/numeric.h"
#include "midge/kernels/drivers/hints.h"
#include "midge/kernels/drivers/partial.h"

namespace midge::scalar {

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
    constexpr bool kWide = sizeof(Sum) > sizeof(drivers::Partial<Types>);
    const Value* rows[kPixels];
    const Weight* columns[kChannels];
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) rows[i] = patches + i * depth;
    MIDGE_UNROLL
    for (int c = 0; c < kChannels; ++c) columns[c] = filters + c * filter_stride;

    int32_t left = depth;
    do {
      const int32_t count = kWide ? lesser(left, drivers::kInt16Stretch) : left;
      left -= count;
      Partials partials;
      MIDGE_UNROLL
      for (int n = 0; n < kChannels * kPixels; ++n) {
        partials[n] =
            kWide ? 0 : static_cast<drivers::Partial<Types>>(sums[n / kPixels][n % kPixels]);
      }
      const Value* end = rows[0] + (count & -kUnroll);
      while (rows[0] != end) step<kUnroll>(rows, columns, zero, partials);
      end += count & (kUnroll - 1);
      while (rows[0] != end) step<1>(rows, columns, zero, partials);
      MIDGE_UNROLL
      for (int n = 0; n < kChannels * kPixels; ++n) {
        Sum& sum = sums[n / kPixels][n % kPixels];
        sum = kWide ? wrapping_add<Sum>(sum, drivers::to_sum<Types>(partials[n]))
                    : drivers::to_sum<Types>(partials[n]);
      }
    } while (left != 0);
  }

 private:
  using Partials = drivers::Partial<Types>[kChannels * kPixels];

  template <int kCount>
  MIDGE_ALWAYS_INLINE static void step(const Value* (&rows)[kPixels],
                                       const Weight* (&columns)[kChannels], int32_t zero,
                                       Partials& partials) {
    MIDGE_UNROLL
    for (int k = 0; k < kCount; ++k) {
      drivers::Partial<Types> values[kPixels];
      MIDGE_UNROLL
      for (int i = 0; i < kPixels; ++i) values[i] = rows[i][k] - zero;
      MIDGE_UNROLL
      for (int c = 0; c < kChannels; ++c) {
        const auto weight = static_cast<drivers::Partial<Types>>(columns[c][k]);
        drivers::Partial<Types> products[kPixels];
        MIDGE_UNROLL
        for (int i = 0; i < kPixels; ++i) products[i] = values[i] * weight;
        MIDGE_UNROLL
        for (int i = 0; i < kPixels; ++i)
          drivers::accumulate(partials[c * kPixels + i], products[i]);
      }
    }
    MIDGE_UNROLL
    for (int i = 0; i < kPixels; ++i) rows[i] = drivers::settled(rows[i] + kCount);
    MIDGE_UNROLL
    for (int c = 0; c < kChannels; ++c) columns[c] = drivers::settled(columns[c] + kCount);
  }
};

}  // namespace midge::scalar
