// Float convolutions with too few filters to fill a vector, such as the last layer of a network
// that gives a mask, or a filter over a signal.
#pragma once

#include <stdint.h>

#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/core/bands.h"

namespace midge::simd {

// add_across() totals four vectors.
constexpr int kThinPixels = 4;

// Its lanes run along a row of the window, in the input and the weights as they lie.
template <class Target>
struct ThinConv : ConvKernel<ThinConv<Target>, ConvFloat32> {
  using Params = ConvParams<float>;
  static constexpr Isa kIsa = Target::kIsa;

  static bool accepts(const Params& p, const ConvConstants<ConvFloat32>& /*constants*/) {
    const WindowAxis& x = p.window.x;
    return 2 * p.out_channels <= Target::kLanes && p.groups == 1 && x.dilation == 1 &&
           x.output >= kThinPixels && x.kernel * p.in_channels >= Target::kLanes &&
           p.depth() >= 2 * Target::kLanes * p.out_channels;
  }
  static int32_t pixels_in_flight(const Params& /*p*/) { return kThinPixels; }

  static void run(const Params& p, const float* input, const float* weights, const float* bias,
                  const void* /*table*/, float* output, void* /*scratch*/) {
    convolve_thin(Target(), p, input, weights, bias, output);
  }

  // A single row is cut into pixels.
  static Division division(const Params& p) {
    const Window& w = p.window;
    const int64_t cycles = p.products() / Target::kLanes;
    return is_cut_into_pixels(w) ? Division{w.x.output, cycles, kThinPixels}
                                 : Division{separable_rows(w), cycles};
  }
  template <class Kernel>
  static void run_part(const Params& p, Part part, const float* input, const float* weights,
                       const float* bias, const void* table, float* output, void* scratch) {
    if (!is_cut_into_pixels(p.window)) {
      return Base::template run_part<Kernel>(p, part, input, weights, bias, table, output, scratch);
    }
    Params some = p;
    const int32_t skipped = narrow_axis(some.window.x, part);
    run(some, input + skipped * p.in_channels, weights, bias, table,
        output + part.first * p.out_channels, scratch);
  }

 private:
  using Base = ConvKernel<ThinConv, ConvFloat32>;

  static bool is_cut_into_pixels(const Window& w) {
    return w.batches == 1 && w.y.input == 1 && w.y.output == 1 && can_narrow(w.x);
  }
};

MIDGE_HEADER_OF(ThinConv)

}  // namespace midge::simd
