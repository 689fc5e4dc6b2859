// Random parameters that several families share.
#pragma once

#include <math.h>
#include <stdint.h>

#include "harness/memory.h"
#include "harness/random.h"
#include "midge/kernels/core/clamp.h"
#include "midge/kernels/core/window.h"
#include "midge/kernels/math/requantize.h"

namespace midge::test {

// 16-bit tensors are symmetric.
template <class T>
int16_t draw_zero_point(Random& random) {
  if constexpr (sizeof(T) == 1) {
    return random.pick<int16_t>({lowest<T>(), 0, random.any<T>(), random.any<T>()});
  } else {
    return 0;
  }
}

// None, a ReLU, or any range down to a single value.
template <class T>
Clamp<T> draw_clamp(Random& random, int32_t zero) {
  using Wide = typename Clamp<T>::Wide;
  const int32_t kind = random.between(0, 7);
  if (kind < 4) return {lowest<T>(), highest<T>()};
  if (kind < 6) return {static_cast<Wide>(zero), highest<T>()};
  if constexpr (kIsFloat<T>) {
    return {random.real(-1, 0), random.real(0, 1)};
  } else {
    const int32_t low = random.between(lowest<T>(), highest<T>());
    const int32_t most = random.one_in(4) ? lesser<int32_t>(low + 3, highest<T>()) : highest<T>();
    return {low, random.between(low, most)};
  }
}

// In [2^least, 2^(most + 1)), and often a power of two, which makes rounding ties.
inline float draw_factor(Random& random, int least, int most) {
  const float fraction = random.one_in(3) ? 1 : random.real(1, 1.999F);
  return ldexpf(fraction, random.between(least, most));
}

template <class T>
Requantize<T> draw_requantize(Random& random, float factor) {
  const int32_t zero = draw_zero_point<T>(random);
  return {to_multiplier(factor), zero, draw_clamp<T>(random, zero)};
}

inline double factor_of(Multiplier multiplier) {
  return ldexp(multiplier.mantissa, multiplier.shift - 31);
}

template <class T>
double requantize_real(const Requantize<T>& to, double value) {
  return clamp<double>(value * factor_of(to.multiplier) + to.zero, to.clamp.min, to.clamp.max);
}

// Past two tiles of the widest kernel, and often a whole number of vectors.
inline int32_t draw_channels(Random& random) {
  const int32_t most = kHosted ? 160 : 72;
  const int32_t unit = random.pick<int32_t>({1, 1, 1, 4, 4, 8, 16});
  return unit * random.size(most / unit);
}

enum class Padding : uint8_t { kValid, kSame, kArbitrary };

inline WindowAxis draw_axis(Random& random, int32_t input, int32_t kernel, int32_t stride,
                            int32_t dilation, Padding padding) {
  WindowAxis axis = {input, 0, kernel, stride, dilation, 0};
  if (padding == Padding::kValid) {
    axis.input += axis.extent() - 1;
    axis.output = divide_up(input, stride);
  } else if (padding == Padding::kSame) {
    axis.output = divide_up(input, stride);
    axis.padding = greater<int32_t>((axis.output - 1) * stride + axis.extent() - input, 0) / 2;
  } else {
    axis.padding = random.between(0, axis.extent() + 1);
    axis.output = random.between(1, divide_up(input + axis.padding, stride) + 1);
  }
  return axis;
}

inline Window draw_window(Random& random) {
  const int32_t batches = random.one_in(5) ? random.between(2, 3) : 1;
  const int32_t height = random.size(12);
  // Kernels that cut rows into strips need a width that fills the longest.
  const int32_t width = random.one_in(20) ? 48 : random.size(random.one_in(4) ? 70 : 20);
  const Padding padding = random.pick(
      {Padding::kValid, Padding::kSame, Padding::kSame, Padding::kSame, Padding::kArbitrary});
  const auto square = [&](int32_t kernel, int32_t stride) {
    return Window{batches, draw_axis(random, height, kernel, stride, 1, padding),
                  draw_axis(random, width, kernel, stride, 1, padding)};
  };
  const auto any_axis = [&](int32_t input) {
    const int32_t kernel = random.size(10);
    const int32_t stride = random.size(4);
    const int32_t dilation = random.one_in(4) ? random.between(2, 4) : 1;
    return draw_axis(random, input, kernel, stride, dilation, padding);
  };
  const auto untouched = [](int32_t size) { return WindowAxis{size, size, 1, 1, 1, 0}; };

  switch (random.between(0, 15)) {
    case 0:
    case 1:
      return {batches, untouched(height), untouched(width)};
    case 2:  // A dense layer, of one row or of several.
      return {1, untouched(1), untouched(1)};
    case 3:
      return random.one_in(2) ? Window{height, untouched(1), untouched(1)}
                              : Window{1, untouched(height), untouched(1)};
    case 4:
    case 5:
    case 6:
      return square(3, 1);
    case 7:
    case 8:
      return square(3, 2);
    case 9: {
      const int32_t kernel = random.pick<int32_t>({1, 2, 2, 5});
      return square(kernel, random.between(1, 2));
    }
    case 10:  // One dimension.
      return random.one_in(2) ? Window{batches, untouched(1), any_axis(width)}
                              : Window{batches, any_axis(width), untouched(1)};
    case 11:  // The whole image gives one pixel.
      return {batches, {height, 1, height, 1, 1, 0}, {width, 1, width, 1, 1, 0}};
    default:
      return {batches, any_axis(height), any_axis(width)};
  }
}

inline int32_t input_pixels(const Window& w) { return w.batches * w.y.input * w.x.input; }

// Some rows of a layer, and the pixels of its tensors at which they start.
struct Band {
  Window window;
  int32_t first_input;
  int32_t first_output;
};

inline Band draw_band(Random& random, const Window& w) {
  const int32_t batch = random.between(0, w.batches - 1);
  int32_t first = random.between(0, w.y.output - 1);
  while (w.y.origin(first) >= w.y.input) --first;
  const int32_t last = random.between(first, w.y.output - 1);
  const int32_t top = greater<int32_t>(w.y.origin(first), 0);
  const int32_t bottom = clamp<int32_t>(w.y.origin(last) + w.y.extent(), top + 1, w.y.input);
  Band band = {w, (batch * w.y.input + top) * w.x.input, (batch * w.y.output + first) * w.x.output};
  band.window.batches = 1;
  band.window.y.input = bottom - top;
  band.window.y.output = last - first + 1;
  band.window.y.padding = top - w.y.origin(first);
  return band;
}

}  // namespace midge::test
