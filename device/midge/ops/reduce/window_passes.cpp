#include "midge/ops/reduce/window_passes.h"

namespace midge {
namespace {

constexpr WindowAxis kOnePixel = {1, 1, 1, 1, 1, 0};

bool is_idle(const WindowAxis& axis) {
  return axis.kernel == 1 && axis.stride == 1 && axis.padding == 0 && axis.input == axis.output;
}

// See the terms of kernels/reduce/pool.h.
bool suits_pool(const WindowAxis& axis) {
  return axis.dilation == 1 && axis.kernel <= kMaxPoolPixels && axis.padding >= 0 &&
         axis.padding < axis.kernel && axis.origin(axis.output - 1) < axis.input;
}

}  // namespace

WindowPasses::WindowPasses(Node& node, const WindowAxis* axes, Memory input, Operand output)
    : node_(node), axes_(axes), from_(input), output_(output) {
  skip_idle_axes();
}

WindowAxis WindowPasses::axis(int index) const {
  return index < output_.rank() ? axes_[index] : kOnePixel;
}

int32_t WindowPasses::inputs_from(int index) const {
  int32_t count = 1;
  for (; index < output_.rank(); ++index) count *= axes_[index].input;
  return count;
}

void WindowPasses::skip_idle_axes() {
  while (next_ < output_.rank() && is_idle(axes_[next_])) ++next_;
}

int WindowPasses::axes_for_pool() const {
  const WindowAxis y = axis(next_);
  const WindowAxis x = axis(next_ + 1);
  if (inputs_from(next_) == 0 || !suits_pool(y)) return 0;
  return !is_idle(x) && suits_pool(x) && x.kernel <= kMaxPoolPixels / y.kernel ? 2 : 1;
}

WindowPass WindowPasses::take(int axes) {
  const Window window = {output_.shape().product(0, next_), axis(next_),
                         axes == 2 ? axis(next_ + 1) : kOnePixel};
  next_ += axes;
  const int32_t channels = inputs_from(next_);
  skip_idle_axes();
  const int64_t bytes =
      int64_t{window.output_pixels()} * channels * (type_bits(output_.type()) / 8);
  const Memory from = from_;
  is_done_ = next_ >= output_.rank();
  from_ = is_done_ ? output_.memory() : node_.scratch(bytes);
  return {window, channels, from, from_};
}

}  // namespace midge
