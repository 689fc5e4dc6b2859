// Float convolutions over NDHWC volumes, direct and transposed.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/clamp.h"
#include "midge/kernels/core/window.h"

namespace midge {

struct Conv3dParams {
  int32_t batches;
  WindowAxis axes[3];
  int32_t in_channels;
  int32_t out_channels;
  Clamp<float> clamp;
  MIDGE_FIELDS(batches, axes, in_channels, out_channels, clamp)
};

// The weights are [depth][height][width][in_channels][out_channels]. If kTransposed, their last two
// axes are swapped, and tap t of input i adds to output i * stride - padding + t * dilation.
template <bool kTransposed>
struct Conv3d {
  using Params = Conv3dParams;

  static void run(const Params& p, const float* input, const float* weights, const float* bias,
                  float* output) {
    const int32_t height = p.axes[1].output;
    const int32_t width = p.axes[2].output;
    for (int32_t batch = 0; batch < p.batches; ++batch) {
      for (int32_t voxel = 0; voxel < p.axes[0].output * height * width; ++voxel) {
        const int32_t at[] = {voxel / width / height, voxel / width % height, voxel % width};
        for (int32_t c = 0; c < p.out_channels; ++c) output[c] = 0;
        add_taps<0>(p, at, batch, 0, input, weights, output);
        for (int32_t c = 0; c < p.out_channels; ++c, ++output) {
          *output = p.clamp(bias != nullptr ? *output + bias[c] : *output);
        }
      }
    }
  }

 private:
  // The input position that a tap reads for an output, or a negative number.
  static int32_t source(const WindowAxis& axis, int32_t at, int32_t tap) {
    if (!kTransposed) return axis.origin(at) + tap * axis.dilation;
    const int32_t spread = at + axis.padding - tap * axis.dilation;
    return spread % axis.stride == 0 ? spread / axis.stride : -1;
  }

  // `voxel` and `tap` are indices over the axes before kAxis.
  template <int kAxis>
  static void add_taps(const Params& p, const int32_t* at, int32_t voxel, int32_t tap,
                       const float* input, const float* weights, float* sums) {
    if constexpr (kAxis == 3) {
      add_tap(p, input + voxel * p.in_channels, weights + tap * p.in_channels * p.out_channels,
              sums);
    } else {
      const WindowAxis& axis = p.axes[kAxis];
      for (int32_t t = 0; t < axis.kernel; ++t) {
        const int32_t position = source(axis, at[kAxis], t);
        if (position < 0 || position >= axis.input) continue;
        add_taps<kAxis + 1>(p, at, voxel * axis.input + position, tap * axis.kernel + t, input,
                            weights, sums);
      }
    }
  }

  static void add_tap(const Params& p, const float* values, const float* weights, float* sums) {
    const int32_t in_step = kTransposed ? 1 : p.out_channels;
    const int32_t out_step = kTransposed ? p.in_channels : 1;
    for (int32_t c = 0; c < p.out_channels; ++c) {
      float sum = sums[c];
      for (int32_t i = 0; i < p.in_channels; ++i) {
        sum += values[i] * weights[i * in_step + c * out_step];
      }
      sums[c] = sum;
    }
  }
};

MIDGE_HEADER_OF(Conv3d)

}  // namespace midge
