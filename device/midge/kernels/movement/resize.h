// Resizes images of shape [batches, y, x, channels].
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "midge/base/meta.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// Keeps a position with ten fraction bits within an int32.
constexpr int32_t kMaxResizedSide = 1 << 20;

template <class Scale>
struct ResizeAxis {
  int32_t input;  // Both sizes are in [1, kMaxResizedSide].
  int32_t output;
  Scale scale;  // Input pixels for each output pixel. An integer has ten fraction bits.
  MIDGE_FIELDS(input, output, scale)
};

template <class Scale>
struct ResizeParams {
  int32_t batches;
  ResizeAxis<Scale> y;
  ResizeAxis<Scale> x;
  int32_t channels;  // In bytes for ResizeNearest.
  bool align_corners;
  bool half_pixel_centers;
  MIDGE_FIELDS(batches, y, x, channels, align_corners, half_pixel_centers)
};

struct ResizeNearest {
  using Params = ResizeParams<float>;

  static int32_t source(const Params& p, const ResizeAxis<float>& axis, int32_t index) {
    const float place = (static_cast<float>(index) + (p.half_pixel_centers ? 0.5F : 0)) *
                        integer_factor(axis.scale);
    return static_cast<int32_t>(
        lesser(p.align_corners ? roundf(place) : place, static_cast<float>(axis.input - 1)));
  }

  static void run(const Params& p, const void* input, void* output) {
    const int32_t row_bytes = p.x.output * p.channels;
    auto* to = static_cast<uint8_t*>(output);
    int32_t previous_row = -1;
    for (int32_t batch = 0; batch < p.batches; ++batch) {
      for (int32_t y = 0; y < p.y.output; ++y, to += row_bytes) {
        const int32_t row = batch * p.y.input + source(p, p.y, y);
        if (row == previous_row) {
          memcpy(to, to - row_bytes, row_bytes);
          continue;
        }
        previous_row = row;
        const uint8_t* from = static_cast<const uint8_t*>(input) + row * p.x.input * p.channels;
        for (int32_t x = 0; x < p.x.output; ++x) {
          memcpy(to + x * p.channels, from + source(p, p.x, x) * p.channels, p.channels);
        }
      }
    }
  }
};

// The two input pixels around an output pixel along one axis, and the weight of the second.
template <class Weight>
struct Neighbours {
  int32_t low;
  int32_t high;
  Weight weight;
};

// For int8 and int16.
template <class T>
struct FixedPointBlend {
  using Element = T;
  using Weight = int32_t;
  using Sum = Conditional<sizeof(T) == 1, int32_t, int64_t>;

  // A scale that was rounded up can lead past the last pixel. TFLM reads on from there; this does
  // not.
  static Neighbours<Weight> locate(const ResizeAxis<Weight>& axis, bool centers, int32_t index) {
    const int32_t unclamped = index * axis.scale + (centers ? axis.scale / 2 - 512 : 0);
    const int32_t place = clamp<int32_t>(unclamped, 0, (axis.input - 1) * 1024);
    return {place >> 10, (place + 1023) >> 10, place & 1023};
  }

  static T blend(T top_left, T top_right, T bottom_left, T bottom_right, Weight y, Weight x) {
    const Sum top = top_left * 1024 + (top_right - top_left) * x;
    const Sum bottom = bottom_left * 1024 + (bottom_right - bottom_left) * x;
    const Sum sum = top * 1024 + (bottom - top) * y;
    return static_cast<T>((sum + (1 << 19) - (sum < 0 ? 1 : 0)) >> 20);  // Halves away from zero.
  }
};

// For float32, and for uint8, whose results depend on how each operation is rounded. Its products
// are volatile, so that no compiler fuses one with the addition that follows.
template <class T>
struct FloatBlend {
  using Element = T;
  using Weight = float;
  using Product = Conditional<kIsFloat<T>, const float, const volatile float>;

  static Neighbours<Weight> locate(const ResizeAxis<Weight>& axis, bool centers, int32_t index) {
    const float half = centers ? 0.5F : 0;
    const volatile float scaled = (static_cast<float>(index) + half) * axis.scale;
    const float place = scaled - half;
    const int32_t low = lesser(static_cast<int32_t>(place), axis.input - 1);
    const float weight = place - static_cast<float>(low);
    return {low, weight > 0 && low + 1 < axis.input ? low + 1 : low, weight};
  }

  static T blend(T top_left, T top_right, T bottom_left, T bottom_right, Weight y, Weight x) {
    Product a = top_left * (1 - y) * (1 - x);
    Product b = bottom_left * y * (1 - x);
    Product c = top_right * (1 - y) * x;
    Product d = bottom_right * y * x;
    const float sum = a + b + c + d;
    return static_cast<T>(kIsFloat<T> ? sum : sum + 0.5F);
  }
};

template <class Blend>
struct ResizeBilinear {
  using T = typename Blend::Element;
  using Params = ResizeParams<typename Blend::Weight>;

  static void run(const Params& p, const T* input, T* output) {
    const int32_t channels = p.channels;
    const int32_t row_size = p.x.input * channels;
    for (int32_t batch = 0; batch < p.batches; ++batch, input += p.y.input * row_size) {
      for (int32_t out_y = 0; out_y < p.y.output; ++out_y) {
        const auto y = Blend::locate(p.y, p.half_pixel_centers, out_y);
        const T* top = input + y.low * row_size;
        const T* bottom = input + y.high * row_size;
        for (int32_t out_x = 0; out_x < p.x.output; ++out_x) {
          const auto x = Blend::locate(p.x, p.half_pixel_centers, out_x);
          const int32_t left = x.low * channels;
          const int32_t right = x.high * channels;
          for (int32_t c = 0; c < channels; ++c) {
            *output++ = Blend::blend(top[left + c], top[right + c], bottom[left + c],
                                     bottom[right + c], y.weight, x.weight);
          }
        }
      }
    }
  }
};

MIDGE_HEADER_OF(ResizeNearest, FixedPointBlend, FloatBlend, ResizeBilinear)

}  // namespace midge
