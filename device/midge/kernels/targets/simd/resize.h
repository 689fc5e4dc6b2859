// Bilinear resizing with a channel in each lane.
#pragma once

#include "midge/kernels/core/isa.h"
#include "midge/kernels/movement/resize.h"

namespace midge::simd {

template <class Target, class Blend>
struct VectorResize : ResizeBilinear<Blend> {
  using T = typename Blend::Element;
  using Params = ResizeParams<typename Blend::Weight>;
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p) { return p.channels >= 3; }
  static void run(const Params& p, const T* input, T* output) {
    resize_bilinear(Target(), Blend(), p, {0, p.batches * p.y.output}, input, output);
  }

  static Division division(const Params& p) {
    const int32_t rows = p.batches * p.y.output;
    return {rows, int64_t{rows} * p.x.output * (16 + p.channels)};
  }
  template <class Kernel>
  static void run_part(const Params& p, Part rows, const T* input, T* output) {
    resize_bilinear(Target(), Blend(), p, rows, input, output);
  }
};

MIDGE_HEADER_OF(VectorResize)

}  // namespace midge::simd
