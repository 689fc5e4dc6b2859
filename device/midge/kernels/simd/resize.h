// Bilinear resizing with a channel in each lane.
#pragma once

#include "midge/kernels/isa.h"
#include "midge/kernels/resize.h"

namespace midge::simd {

template <class Target, class Blend>
struct VectorResize : ResizeBilinear<Blend> {
  using T = typename Blend::Element;
  using Params = ResizeParams<typename Blend::Weight>;
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p) { return p.channels >= 3; }
  static void run(const Params& p, const T* input, T* output) {
    resize_bilinear(Target(), Blend(), p, input, output);
  }
};

}  // namespace midge::simd
