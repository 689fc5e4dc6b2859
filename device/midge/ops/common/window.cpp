#include "midge/ops/common/window.h"

namespace midge {

Status fit_window(Node& node, Padding padding, WindowAxis& axis) {
  // Keeps every position, padded or not, within 32 bits.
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

Status fit_window(Node& node, Padding padding, Window& window) {
  MIDGE_TRY(fit_window(node, padding, window.y));
  return fit_window(node, padding, window.x);
}

Status fit_transposed_window(Node& node, Padding padding, int32_t output, WindowAxis& axis) {
  WindowAxis undone = unfitted_axis(output, axis.kernel, axis.stride, axis.dilation);
  MIDGE_TRY(fit_window(node, padding, undone));
  axis.output = output;
  axis.padding = undone.padding;
  return Status::kOk;
}

}  // namespace midge
