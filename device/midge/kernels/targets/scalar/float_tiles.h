// The Tiles of drivers/direct_conv.h in plain C++. Two pixels fit an FPU of sixteen registers.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/unroll.h"
#include "midge/kernels/drivers/direct_conv.h"

namespace midge::scalar {

struct FloatTiles {
  static constexpr Isa kIsa = Isa::kScalar;
  static constexpr int32_t kPixels = 2;
  static constexpr bool kHasHalfTiles = true;

  template <int kCount, int kChannels = 4>
  MIDGE_ALWAYS_INLINE static void multiply(const drivers::FloatTile& tile) {
    float sums[kCount][kChannels];
    MIDGE_UNROLL
    for (int n = 0; n < kCount * kChannels; ++n)
      sums[n / kChannels][n % kChannels] = tile.bias[n % kChannels];
    const float* values = tile.values;
    const float* weights = tile.filters;
    for (int32_t line = 0; line < tile.lines; ++line) {
      for (const float* const end = weights + tile.length; weights != end; ++weights, ++values) {
        MIDGE_UNROLL
        for (int n = 0; n < kCount * kChannels; ++n) {
          sums[n / kChannels][n % kChannels] +=
              *moved_by_bytes(values, n / kChannels * tile.pixel_step) *
              *moved_by_bytes(weights, n % kChannels * tile.filter_step);
        }
      }
      values = moved_by_bytes(values, tile.value_skip);
      weights = moved_by_bytes(weights, tile.filter_skip);
    }
    MIDGE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      tile.limits.store(sums[i], moved_by_bytes(tile.output, i * tile.output_step));
    }
  }
};

MIDGE_HEADER_OF(FloatTiles)

}  // namespace midge::scalar
