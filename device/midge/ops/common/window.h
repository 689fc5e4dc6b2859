// Makes a window's geometry from an operator's options.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/window.h"
#include "midge/loader/node.h"

namespace midge {

enum class Padding : uint8_t { kSame, kValid };

constexpr WindowAxis unfitted_axis(int32_t input, int32_t kernel, int32_t stride,
                                   int32_t dilation = 1) {
  return {input, 0, kernel, stride, dilation, 0};
}

// The window of a dense layer with this many rows.
constexpr Window column_of_pixels(int32_t rows) {
  return {1, {rows, rows, 1, 1, 1, 0}, {1, 1, 1, 1, 1, 0}};
}

// Checks an unfitted axis, and sets its output and padding.
MIDGE_AT_LOAD Status fit_window(Node& node, Padding padding, WindowAxis& axis);
MIDGE_AT_LOAD Status fit_window(Node& node, Padding padding, Window& window);

// The same for a transposed convolution. It is padded as the convolution that it undoes, whose
// input has the size `output`.
Status fit_transposed_window(Node& node, Padding padding, int32_t output, WindowAxis& axis);

}  // namespace midge
