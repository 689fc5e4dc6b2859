// Float convolution straight from the image. Floats need no widening, so gathering their patches
// would only cost time and scratch. A tile is a few pixels whose windows have the same taps inside
// the image, by four channels. A target supplies the arithmetic:
//
//   struct Tiles {
//     static constexpr Isa kIsa = ...;
//     static constexpr int32_t kPixels = ...;
//     // For kCount of 1 and kPixels. Both start from the bias and add the products in order, so a
//     // result does not depend on how the layer is cut into bands.
//     template <int kCount> static void multiply(const FloatTile& tile);
//     // If so, multiply<kPixels, 2>() takes only two channels, in about half the time.
//     static constexpr bool kHasHalfTiles = ...;
//   };
//
// A tile's pixels are neighbours in a row. A narrow image, such as a sensor's three axes over time,
// has too few of those between its borders, so there a tile goes down a column:
//
//   . a a a a b b b b .        a b c
//   . c c c c d d d d .        a b c       Each `.` is a tile of one pixel.
//                              a b c
//                              a b c
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/memory.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/drivers/float_limits.h"
#include "midge/kernels/drivers/spans.h"

namespace midge::drivers {

// The part of a window that is inside the image is `lines` runs of `length` values, each of which
// is also a run in the filter. Steps and skips are in bytes.
struct FloatTile {
  const float* values;  // The first pixel's first run.
  int32_t pixel_step;
  const float* filters;  // The first channel's first run.
  int32_t filter_step;
  const float* bias;
  int32_t lines;        // At least 1.
  int32_t length;       // It may be 0.
  int32_t value_skip;   // From the end of a run to the start of the next, in the image
  int32_t filter_skip;  // and in a filter.
  float* output;
  int32_t output_step;
  FloatLimits limits;
};

template <class Tiles>
struct DirectConv : ConvKernel<DirectConv<Tiles>, ConvFloat32> {
  using Params = ConvParams<float>;

  static constexpr Isa kIsa = Tiles::kIsa;

  // A dense layer of one row has no tile to fill.
  static bool accepts(const Params& p, const ConvConstants<ConvFloat32>& /*constants*/) {
    const Window& w = p.window;
    return w.output_pixels() > 1 && p.groups == 1 && p.out_channels >= 4 &&
           (has_whole_rows(w) || w.y.kernel == 1);
  }

  static int32_t pixels_in_flight(const Params& p) {
    return (kPixels - 1) * (goes_down(p) ? p.window.x.output : 1) + 1;
  }

  // Pixels that fill no tile go one at a time, which can double the cost of a short band.
  static Work work(const Params& p) {
    const Window& w = p.window;
    const Work usual = DirectConv::ConvKernel::work(p);
    const int32_t whole_rows = w.y.output - midge::detail::Overhang(w.y).count();
    const int32_t whole_columns = w.x.output - midge::detail::Overhang(w.x).count();
    const int32_t rows_down = goes_down(p) ? whole_rows / kPixels * kPixels : 0;
    const double rows_across = static_cast<double>(w.batches) * (w.y.output - rows_down);
    const double pixels_down = static_cast<double>(w.batches) * rows_down * w.x.output;
    const double pixels = w.output_pixels();
    const int32_t in_a_line = w.is_pointwise() ? w.output_pixels() : whole_columns;
    const int32_t tiled_in_a_line = in_a_line / kPixels * kPixels;
    const double tiled =
        w.is_pointwise() ? tiled_in_a_line : pixels_down + rows_across * tiled_in_a_line;
    const double spans = rows_across * (w.x.output - whole_columns + 1) +
                         (w.x.output > 1 ? pixels_down / kPixels : 0);

    const int32_t lone_channels = round_up(p.out_channels, 4);
    const int32_t tile_channels = round_up(p.out_channels, Tiles::kHasHalfTiles ? 2 : 4);
    const double tiles = tiled / kPixels * lone_channels / 4;
    const double lone_tiles = (pixels - tiled) * lone_channels / 4;
    const double depth = usual.amounts[Work::kProductsInImage] / (pixels * p.out_channels);
    const bool is_one_run = w.x.kernel == w.x.input && whole_columns == w.x.output;
    const int32_t runs = is_one_run ? 1 : has_whole_rows(w) ? w.y.kernel : w.x.kernel;
    return Work()
        .with(Work::kSpans, w.is_pointwise() ? 0 : spans)
        .with(Work::kTiles, tiles)
        .with(Work::kLoneTiles, lone_tiles)
        .with(Work::kRuns, tiles * runs)
        .with(Work::kLoneRuns, lone_tiles * runs)
        .with(Work::kProducts, tiled * tile_channels * depth)
        .with(Work::kLoneProducts, lone_tiles * 4 * depth)
        .with(Work::kComparisons, pixels * tile_channels * FloatLimits(p.clamp).count());
  }

  MIDGE_NOINLINE static void run(const Params& p, const float* input, const float* weights,
                                 const float* bias, const void* /*table*/, float* output,
                                 void* /*scratch*/) {
    const int32_t pixel_bytes = p.in_channels * kBytes;
    FloatTile tile = {input,
                      pixel_bytes,
                      nullptr,
                      p.depth() * kBytes,
                      nullptr,
                      1,
                      p.in_channels,
                      0,
                      0,
                      nullptr,
                      p.out_channels * kBytes,
                      FloatLimits(p.clamp)};
    if (p.window.is_pointwise()) {
      multiply_pixels(tile, {weights, bias, p.out_channels}, p.window.output_pixels(), output);
    } else {
      walk(p, tile, {weights, bias, p.out_channels}, input, output);
    }
  }

 private:
  static constexpr int32_t kPixels = Tiles::kPixels;
  static constexpr int32_t kBytes = sizeof(float);

  struct Filters {
    const float* weights;
    const float* bias;
    int32_t count;
  };

  static constexpr int32_t channels_in_half_tile(int32_t channels) {
    return (channels & 3) < 3 ? channels & 3 : 0;
  }

  // Whether a row of a window is one run. If not, each tap is.
  static constexpr bool has_whole_rows(const Window& w) {
    return w.x.dilation == 1 || w.x.kernel == 1;
  }

  // Going down keeps more rows of the output apart from the input, which must be little memory.
  static constexpr bool goes_down(const Params& p) {
    const int32_t width = p.window.x.output;
    return width == 1 || (width < 2 * kPixels && p.out_channels <= 128 / width);
  }

  MIDGE_ALWAYS_INLINE static void walk(const Params& p, FloatTile& tile, const Filters& filters,
                                       const float* input, float* output) {
    const Window& w = p.window;
    const bool may_go_down = goes_down(p);
    SpanCursor cursor(w);
    for (int32_t batch = 0; batch < w.batches; ++batch) {
      for (int32_t y = 0; y < w.y.output;) {
        // One pixel wide, any number of rows are still in order.
        const int32_t whole = may_go_down ? whole_windows_from(w.y, y) : 0;
        const bool down = whole >= kPixels;
        const int32_t rows = !down ? 1 : w.x.output == 1 ? whole : kPixels;
        tile.pixel_step = (down ? w.y.stride * w.x.input : w.x.stride) * p.in_channels * kBytes;
        tile.output_step = (down ? w.x.output : 1) * p.out_channels * kBytes;
        for (int32_t x = 0; x < w.x.output;) {
          const PixelSpan span = cursor.next(down ? 1 : w.x.output);
          describe_runs(p, span, tile);
          tile.values = input + span.first_input * p.in_channels;
          const int32_t tap = span.first_row * w.x.kernel + span.first_column;
          multiply_pixels(tile,
                          {filters.weights + tap * p.in_channels, filters.bias, filters.count},
                          down ? rows : span.pixels, output + x * p.out_channels);
          x += span.pixels;
        }
        cursor.skip_rows(rows - 1);
        y += rows;
        output += rows * w.x.output * p.out_channels;
      }
    }
  }

  MIDGE_ALWAYS_INLINE static void describe_runs(const Params& p, const PixelSpan& span,
                                                FloatTile& tile) {
    const Window& w = p.window;
    const int32_t pixel_bytes = p.in_channels * kBytes;
    const bool rows = has_whole_rows(w);
    const int32_t taps = rows ? span.columns : 1;
    tile.lines = rows ? span.rows : span.columns;
    tile.length = taps * p.in_channels;
    tile.value_skip = ((rows ? w.x.input * w.y.dilation : w.x.dilation) - taps) * pixel_bytes;
    tile.filter_skip = ((rows ? w.x.kernel : 1) - taps) * pixel_bytes;
    if (tile.lines == 0 || (tile.value_skip == 0 && tile.filter_skip == 0)) {
      tile.length *= tile.lines;
      tile.lines = 1;
    }
  }

  MIDGE_ALWAYS_INLINE static void multiply_pixels(FloatTile& tile, const Filters& filters,
                                                  int32_t pixels, float* output) {
    if (pixels >= kPixels)
      output = multiply_tiles<kPixels>(tile, filters, pixels / kPixels, output);
    if (pixels % kPixels != 0) multiply_tiles<1>(tile, filters, pixels % kPixels, output);
  }

  // Moves tile.values on, and returns the next output. The last channels may overlap others.
  template <int kCount>
  MIDGE_NOINLINE static float* multiply_tiles(FloatTile& tile, const Filters& filters,
                                              int32_t tiles, float* output) {
    static constexpr float kNoBias[4] = {};
    const auto aim_at = [&](int32_t channel) {
      tile.filters = moved_by_bytes(filters.weights, channel * tile.filter_step);
      tile.bias = filters.bias != nullptr ? filters.bias + channel : kNoBias;
      tile.output = output + channel;
    };
    constexpr bool kMayHalve = kCount > 1 && Tiles::kHasHalfTiles;
    const int32_t in_half = kMayHalve ? channels_in_half_tile(filters.count) : 0;
    const int32_t last = filters.count - in_half - 4;
    do {
      for (int32_t c = 0;; c = lesser(c + 4, last)) {
        aim_at(c);
        Tiles::template multiply<kCount>(tile);
        if (c == last) break;
      }
      if constexpr (kMayHalve) {
        if (in_half != 0) {
          aim_at(filters.count - 2);
          Tiles::template multiply<kCount, 2>(tile);
        }
      }
      tile.values = moved_by_bytes(tile.values, kCount * tile.pixel_step);
      output = moved_by_bytes(output, kCount * tile.output_step);
    } while (--tiles != 0);
    return output;
  }
};

MIDGE_HEADER_OF(DirectConv)

}  // namespace midge::drivers
