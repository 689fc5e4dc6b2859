// MediaPipe's pooling that records where each maximum was, and its inverse. A place in a window is
// row * x.kernel + column, held in a float.
#pragma once

#include <float.h>
#include <stdint.h>

#include "midge/kernels/reduce/pool.h"

namespace midge {

struct MaxPoolWithPlaces {
  using Params = PoolParams<float>;

  static void run(const Params& p, const float* input, float* output, float* places) {
    const Window& w = p.window;
    for (int32_t batch = 0; batch < w.batches; ++batch) {
      for (int32_t y = 0; y < w.y.output; ++y) {
        for (int32_t x = 0; x < w.x.output; ++x) {
          for (int32_t c = 0; c < p.channels; ++c) find(p, y, x, input + c, *output++, *places++);
        }
      }
      input += w.y.input * w.x.input * p.channels;
    }
  }

 private:
  static void find(const Params& p, int32_t y, int32_t x, const float* plane, float& output,
                   float& place) {
    const Window& w = p.window;
    const Taps rows = w.y.taps(y);
    const Taps columns = w.x.taps(x);
    float most = -FLT_MAX;
    int32_t best = 0;
    for (int32_t row = rows.begin; row < rows.end; ++row) {
      for (int32_t column = columns.begin; column < columns.end; ++column) {
        const int32_t pixel = (w.y.origin(y) + row) * w.x.input + (w.x.origin(x) + column);
        if (plane[pixel * p.channels] > most) {
          most = plane[pixel * p.channels];
          best = row * w.x.kernel + column;
        }
      }
    }
    output = p.clamp(most);
    // MediaPipe adds a tenth, so that truncation gives the place back.
    place = static_cast<float>(best) + 0.1F;
  }
};

// The window is that of the pooling being undone, so its `input` is the size of the result. A value
// whose place is in the padding is dropped.
struct MaxUnpool {
  struct Params {
    Window window;
    int32_t channels;
    MIDGE_FIELDS(window, channels)
  };

  static Outcome run(const Params& p, const float* values, const float* places, float* output) {
    const Window& w = p.window;
    const int32_t image = w.y.input * w.x.input * p.channels;
    for (int32_t batch = 0; batch < w.batches; ++batch, output += image) {
      for (int32_t i = 0; i < image; ++i) output[i] = 0;
      for (int32_t pixel = 0; pixel < w.y.output * w.x.output; ++pixel) {
        for (int32_t c = 0; c < p.channels; ++c, ++values, ++places) {
          const auto place = truncate_saturating<int32_t>(*places);
          if (place < 0 || place >= w.taps()) return Outcome::kIndexOutOfRange;
          const int32_t y = w.y.origin(pixel / w.x.output) + place / w.x.kernel;
          const int32_t x = w.x.origin(pixel % w.x.output) + place % w.x.kernel;
          if (y < 0 || y >= w.y.input || x < 0 || x >= w.x.input) continue;
          output[(y * w.x.input + x) * p.channels + c] = *values;
        }
      }
    }
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(MaxPoolWithPlaces, MaxUnpool)

}  // namespace midge
