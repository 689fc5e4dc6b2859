// Windows that the pools cannot take: those that are dilated or lie wholly in the padding, and
// those of sums, products and minima.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/core/window.h"
#include "midge/kernels/core/work.h"
#include "midge/kernels/reduce/combining.h"

namespace midge {

// From [outer, axis.input, inner] to [outer, axis.output, inner]. Each result combines the taps
// that fall inside the input, starting from `*start`, or without that from op.start().
template <class T>
struct ReduceWindows {
  struct Params {
    int32_t outer;
    WindowAxis axis;
    int32_t inner;
    Combining<T> op;
    MIDGE_FIELDS(outer, axis, inner, op)
  };

  static void run(const Params& p, const T* input, const T* start, T* output) {
    const Combining<T> op = {start != nullptr ? *start : p.op.start(), p.op.combiner};
    const int32_t inner = p.inner;
    for (int32_t slice = 0; slice < p.outer; ++slice, input += p.axis.input * inner) {
      for (int32_t at = 0; at < p.axis.output; ++at, output += inner) {
        for (int32_t i = 0; i < inner; ++i) output[i] = op.start();
        const Taps taps = p.axis.taps(at);
        for (int32_t tap = taps.begin; tap < taps.end; ++tap) {
          const T* values = input + (p.axis.origin(at) + tap * p.axis.dilation) * inner;
          for (int32_t i = 0; i < inner; ++i) output[i] = op.add(output[i], values[i]);
        }
      }
    }
  }

  static Work work(const Params& p) {
    return Work::of_sums(int64_t{p.outer} * p.axis.output, p.inner,
                         lesser(p.axis.kernel, p.axis.input));
  }
};

MIDGE_HEADER_OF(ReduceWindows)

}  // namespace midge
