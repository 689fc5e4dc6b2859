// Pooling with a channel in each lane.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/isa.h"
#include "midge/kernels/reduce/pool.h"

namespace midge::simd {

template <class Target, class T>
struct VectorMaxPool : PoolKernel<T> {
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const PoolParams<T>& /*p*/) { return true; }
  static void run(const PoolParams<T>& p, const T* input, T* output) {
    max_pool(Target(), p, input, output);
  }
};

template <class Target, class T>
struct VectorAveragePool : PoolKernel<T> {
  static constexpr Isa kIsa = Target::kIsa;

  // Integer sums are divided as floats. A quotient below 2^8 that is not whole is at least
  // 1 / taps from the next integer, which a float can tell up to this size.
  static bool accepts(const PoolParams<T>& p) {
    return kIsFloat<T> || int64_t{p.window.y.kernel} * p.window.x.kernel <= 1 << 15;
  }
  static void run(const PoolParams<T>& p, const T* input, T* output) {
    average_pool(Target(), p, input, output);
  }
};

MIDGE_HEADER_OF(VectorMaxPool, VectorAveragePool)

}  // namespace midge::simd
