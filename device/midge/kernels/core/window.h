// The geometry of a window that slides over NHWC images.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// The taps of a window along one axis that fall inside the image: begin <= tap < end.
struct Taps {
  int32_t begin;
  int32_t end;
};

// Along one axis, tap t of output o reads input position o * stride - padding + t * dilation.
// Positions outside [0, input) are padding. There can be any amount of it on either side, so a
// window may lie wholly outside. kernel, stride and dilation are at least 1.
struct WindowAxis {
  int32_t input;
  int32_t output;
  int32_t kernel;
  int32_t stride;
  int32_t dilation;
  int32_t padding;
  MIDGE_FIELDS(input, output, kernel, stride, dilation, padding)

  constexpr int32_t origin(int32_t at) const { return at * stride - padding; }
  constexpr int32_t extent() const { return (kernel - 1) * dilation + 1; }

  constexpr Taps taps(int32_t at) const {
    const int32_t first = origin(at);
    const int32_t begin = first >= 0 ? 0 : lesser(kernel, divide_up(-first, dilation));
    if (first + extent() <= input) return {begin, kernel};
    return {begin, first >= input ? begin : greater(begin, divide_up(input - first, dilation))};
  }
};

// For the portable convolution, which firmware links beside the tuned ones and so should be small.
MIDGE_NOINLINE inline Taps taps_of(const WindowAxis& axis, int32_t at) { return axis.taps(at); }

struct Window {
  int32_t batches;
  WindowAxis y;
  WindowAxis x;
  MIDGE_FIELDS(batches, y, x)

  constexpr int32_t taps() const { return y.kernel * x.kernel; }
  constexpr int32_t output_pixels() const { return batches * y.output * x.output; }

  // Whether each output pixel reads just the input pixel in the same place.
  constexpr bool is_pointwise() const {
    return taps() == 1 && y.stride == 1 && x.stride == 1 && y.padding == 0 && x.padding == 0 &&
           y.input == y.output && x.input == x.output;
  }
};

// The output lead (kernel.h) of a kernel that works through the output pixels in order and, while
// it still needs the window of pixel n, writes nothing to pixel n + pixels_in_flight or later.
//
// The lead is the most by which the end of those writes passes the start of that window. Taking
// the window's corner even where it is padding makes that linear in the batch, row and column, so
// each contributes at one of its two ends.
MIDGE_AT_LOAD constexpr int32_t window_output_lead(const Window& w, int64_t input_pixel_bytes,
                                                   int64_t output_pixel_bytes,
                                                   int64_t pixels_in_flight) {
  const int64_t input_row = w.x.input * input_pixel_bytes;
  const int64_t output_row = w.x.output * output_pixel_bytes;
  const int64_t at_start = pixels_in_flight * output_pixel_bytes + w.y.padding * input_row +
                           w.x.padding * input_pixel_bytes;
  const int64_t per_column = output_pixel_bytes - w.x.stride * input_pixel_bytes;
  const int64_t per_row = output_row - w.y.stride * input_row;
  const int64_t per_batch = w.y.output * output_row - w.y.input * input_row;
  const int64_t lead = at_start + (w.x.output - 1) * greater<int64_t>(per_column, 0) +
                       (w.y.output - 1) * greater<int64_t>(per_row, 0) +
                       (w.batches - 1) * greater<int64_t>(per_batch, 0);
  return lead >= 0 && lead < w.output_pixels() * output_pixel_bytes ? static_cast<int32_t>(lead)
                                                                    : kNoOverlap;
}

}  // namespace midge
