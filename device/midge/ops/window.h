#pragma once

#include <stdint.h>

#include "midge/kernels/window.h"
#include "midge/loader/node.h"

namespace midge {

enum class Padding : uint8_t { kSame, kValid };

// Checks an axis whose input, kernel, stride and dilation are set, and sets its output and padding.
inline Status fit_window(Node& node, Padding padding, WindowAxis& axis) {
  constexpr int32_t kLongest = 1 << 28;
  MIDGE_REQUIRE(padding <= Padding::kValid, node.bad_option("padding", static_cast<int>(padding)));
  MIDGE_REQUIRE(axis.stride >= 1 && axis.stride <= kLongest,
                node.bad_option("stride", axis.stride));
  MIDGE_REQUIRE(axis.kernel >= 1 && axis.kernel <= kLongest,
                node.bad_option("window size", axis.kernel));
  MIDGE_REQUIRE(axis.dilation >= 1 && axis.dilation <= kLongest / axis.kernel,
                node.bad_option("dilation", axis.dilation));
  const int32_t reach = padding == Padding::kSame ? axis.input : axis.input - axis.extent() + 1;
  axis.output = divide_up(greater<int32_t>(reach, 0), axis.stride);
  axis.padding =
      greater<int32_t>((axis.output - 1) * axis.stride + axis.extent() - axis.input, 0) / 2;
  return Status::kOk;
}

inline Status fit_window(Node& node, Padding padding, Window& window) {
  MIDGE_TRY(fit_window(node, padding, window.y));
  return fit_window(node, padding, window.x);
}

}  // namespace midge
