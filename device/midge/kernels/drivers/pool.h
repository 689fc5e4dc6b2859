// Int8 pooling, and means over leading axes: both reduce a rectangle of pixels, channel by channel.
// The walks serve any target, which supplies a WindowReducer:
//
//   struct WindowReducer {
//     static constexpr Isa kIsa = ...;
//     static void largest(const Rectangle&, const int8_t* corner, Clamp<int8_t>, int8_t* output);
//     // Requantizes start + the sum. The multiplier's shift is at most 0.
//     static void sum(const Rectangle&, const int8_t* corner, int32_t start,
//                     const Requantize<int8_t>&, int8_t* output);
//   };
//
// A WindowReducer takes the channels in order, and has read a channel's pixels when it writes it.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/drivers/spans.h"
#include "midge/kernels/reduce/pool.h"
#include "midge/kernels/reduce/reducers.h"

namespace midge::drivers {

// Neither count is zero. A pixel is `channels` bytes.
struct Rectangle {
  int32_t channels;
  int32_t rows;
  int32_t columns;
  int32_t row_bytes;
};

// Calls start(rectangle) for each span of pixels, then reduce(rectangle, corner, output) for each.
template <class Start, class Fold>
MIDGE_ALWAYS_INLINE void for_each_window(const PoolParams<int8_t>& p, const int8_t* input,
                                         int8_t* output, Start start, Fold reduce) {
  const Window& w = p.window;
  SpanCursor cursor(w);
  for (int32_t left = w.output_pixels(); left > 0;) {
    const PixelSpan span = cursor.next(left);
    left -= span.pixels;
    Rectangle rectangle = {p.channels, span.rows, span.columns, w.x.input * p.channels};
    if (span.columns == w.x.input) rectangle = {p.channels, 1, span.rows * span.columns, 0};
    start(rectangle);
    for (int32_t i = 0; i < span.pixels; ++i, output += p.channels) {
      reduce(rectangle, input + (span.first_input + i * w.x.stride) * p.channels, output);
    }
  }
}

template <class WindowReducer>
struct MaxPool : PoolKernel<int8_t> {
  static constexpr Isa kIsa = WindowReducer::kIsa;

  static bool accepts(const Params& /*p*/) { return true; }

  MIDGE_NOINLINE static void run(const Params& p, const int8_t* input, int8_t* output) {
    for_each_window(
        p, input, output, [](const Rectangle& /*rectangle*/) {},
        [&p](const Rectangle& rectangle, const int8_t* corner, int8_t* pixel) {
          WindowReducer::largest(rectangle, corner, p.clamp, pixel);
        });
  }
};

// Divides by multiplying with slightly more than 1 / count, which sends halves away from zero. The
// excess, of at most 128 * count / 2^31, must stay below the 1 / (2 * count) to the next boundary.
template <class WindowReducer>
struct AveragePool : PoolKernel<int8_t> {
  static constexpr Isa kIsa = WindowReducer::kIsa;

  static bool accepts(const Params& p) {
    return int64_t{p.window.y.kernel} * p.window.x.kernel <= 2048;
  }

  MIDGE_NOINLINE static void run(const Params& p, const int8_t* input, int8_t* output) {
    Requantize<int8_t> division = {{0, 0}, 0, p.clamp};
    for_each_window(
        p, input, output,
        [&division](const Rectangle& rectangle) {
          const uint32_t count = rectangle.rows * rectangle.columns;
          division.multiplier.mantissa =
              lesser<uint32_t>((uint32_t{1} << 31) / count + 1, INT32_MAX);
        },
        [&division](const Rectangle& rectangle, const int8_t* corner, int8_t* pixel) {
          WindowReducer::sum(rectangle, corner, 0, division, pixel);
        });
  }
};

template <class WindowReducer>
struct Mean : ReduceKernel<QuantizedSum<int8_t>> {
  static constexpr Isa kIsa = WindowReducer::kIsa;

  // The bound on the length keeps a sum within ±2^30, which is all that WindowReducer::sum() takes.
  static bool accepts(const Params& p) {
    return p.shape.is_simple() && p.shape.width() > 1 && p.shape.length() >= 1 &&
           p.shape.length() <= int32_t{1} << 22 && p.op.output.multiplier.shift <= 0;
  }

  static void run(const Params& p, const int8_t* input, int8_t* output) {
    const Rectangle rectangle = {p.shape.width(), 1, p.shape.length(), 0};
    for (int32_t left = p.shape.outer(Reduction::kKept); left > 0; --left) {
      WindowReducer::sum(rectangle, input, p.op.bias, p.op.output, output);
      input += rectangle.columns * rectangle.channels;
      output += rectangle.channels;
    }
  }
};

MIDGE_HEADER_OF(MaxPool, AveragePool, Mean)

}  // namespace midge::drivers
