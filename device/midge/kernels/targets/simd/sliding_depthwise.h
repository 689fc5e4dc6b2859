// Float depthwise layers of the usual shapes, without staging or packing.
#pragma once

#include <stdint.h>

#include "midge/kernels/conv/conv_contract.h"

namespace midge::simd {

constexpr int kSlidingPixels = 4;

// Neighbouring pixels share most of their windows, so a few are computed together and each input is
// loaded once for all of them.
template <class Target>
struct SlidingDepthwise : ConvKernel<SlidingDepthwise<Target>, ConvFloat32> {
  using Params = ConvParams<float>;
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p, const ConvConstants<ConvFloat32>& /*constants*/) {
    const WindowAxis& x = p.window.x;
    return p.in_channels == p.out_channels && p.in_channels >= Target::kLanes &&
           (x.kernel == 3 || x.kernel == 5) && x.stride <= 2 && x.dilation == 1;
  }
  static int32_t pixels_in_flight(const Params& /*p*/) { return kSlidingPixels; }

  static void run(const Params& p, const float* input, const float* weights, const float* bias,
                  const void* /*table*/, float* output, void* /*scratch*/) {
    slide_depthwise(Target(), p, input, weights, bias, output);
  }
};

MIDGE_HEADER_OF(SlidingDepthwise)

}  // namespace midge::simd
