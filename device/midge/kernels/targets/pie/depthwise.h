// Int8 depthwise convolution for the ESP32-S3. It takes a tile of output pixels, 16 channels at a
// time. First it stages the input under the tile as one aligned vector for each pixel, with the
// padding filled in, so the loops of lanes.h need care for neither borders nor alignment.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/drivers/word_mover.h"
#include "midge/kernels/targets/pie/channel.h"
#include "midge/kernels/targets/pie/lanes.h"
#include "midge/kernels/targets/pie/mover.h"

namespace midge::pie {

// The largest tile that fits kTileBytes: part of a row of outputs, or some whole rows. Its scratch
// is the staged input, and then QACC for each pixel.
struct DepthwiseTile {
  int32_t rows = 1;
  int32_t columns = 1;

  constexpr explicit DepthwiseTile(const Window& w) {
    const int32_t per_column = w.y.extent() * w.x.stride * kVectorBytes + kLaneSumsBytes;
    const int32_t most = 1 + greater<int32_t>(kTileBytes - bytes(w), 0) / per_column;
    columns = divide_up(w.x.output, divide_up(w.x.output, most));
    if (columns < w.x.output) return;
    const int32_t per_row =
        inputs(w.x, columns) * w.y.stride * kVectorBytes + columns * kLaneSumsBytes;
    rows = lesser(w.y.output, 1 + greater<int32_t>(kTileBytes - bytes(w), 0) / per_row);
  }

  // How many inputs some neighbouring outputs span.
  static constexpr int32_t inputs(const WindowAxis& axis, int32_t outputs) {
    return (outputs - 1) * axis.stride + axis.extent();
  }
  constexpr int32_t input_bytes(const Window& w) const {
    return inputs(w.y, rows) * inputs(w.x, columns) * kVectorBytes;
  }
  constexpr int32_t bytes(const Window& w) const {
    return input_bytes(w) + rows * columns * kLaneSumsBytes;
  }
};

// Whether no sum of raw products can overflow a lane. 31 taps never do, and more only if their
// weights are large, which few of a large window's are.
MIDGE_AT_LOAD inline bool sums_fit_lanes(const ConvParams<int8_t>& p,
                                         const ConvConstants<ConvInt8>& constants) {
  constexpr int32_t kLimit = (int32_t{1} << (kLaneBits - 1)) / 128;  // Of the weights' magnitudes.
  const int32_t taps = p.window.taps();
  if (taps * 128 < kLimit) return true;
  if (!constants.known) return false;
  for (int32_t c = 0; c < p.out_channels; ++c) {
    int32_t magnitudes = 0;
    for (int32_t tap = 0; tap < taps; ++tap) {
      const int32_t weight = constants.weight(tap * p.out_channels + c);
      magnitudes += greater(weight, -weight);
    }
    if (magnitudes >= kLimit) return false;
  }
  return true;
}

template <class Kernel>
struct DepthwiseKernel : ConvKernel<Kernel, ConvInt8> {
  static constexpr Isa kIsa = Isa::kPie;

  // A much dilated window would mostly stage what it skips.
  static bool accepts(const ConvParams<int8_t>& p, const ConvConstants<ConvInt8>& constants) {
    const Window& w = p.window;
    return int64_t{w.y.extent()} * w.x.extent() <= 128 && greater(w.y.stride, w.x.stride) <= 128 &&
           sums_fit_lanes(p, constants);
  }

  // The first 16 channels of a tile are written before the next 16 are read.
  static int32_t pixels_in_flight(const ConvParams<int8_t>& p) {
    const DepthwiseTile tile(p.window);
    return p.out_channels <= kVectorBytes ? 1 : tile.rows * tile.columns;
  }

 protected:
  static constexpr int32_t filter_bytes(const ConvParams<int8_t>& p) {
    return p.window.taps() * kVectorBytes;
  }
};

// Reads the weights in place, and works its Channels out at each call as pie::Conv does. The
// scratch is
//
//   16 channels' weights, aligned | the tile | a Channel for each
struct Depthwise : DepthwiseKernel<Depthwise> {
  static int64_t scratch_bytes(const Params& p) {
    return filter_bytes(p) + DepthwiseTile(p.window).bytes(p.window) + channel_bytes(p);
  }

  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

// The scratch is the tile, and the table is
//
//   weights[out_channels / 16, rounded up][tap][16] | a Channel for each
struct PackedDepthwise : DepthwiseKernel<PackedDepthwise> {
  static constexpr bool kPacksWeights = true;
  static constexpr int32_t kTableAlignment = kVectorBytes;

  static int64_t table_bytes(const Params& p) {
    return int64_t{filter_bytes(p)} * vectors_for(p.out_channels) + channel_bytes(p);
  }

  static void pack(const Params& p, const Constants& constants, void* table) {
    const size_t bytes = static_cast<size_t>(filter_bytes(p)) * vectors_for(p.out_channels);
    auto* const weights = static_cast<int8_t*>(memset(table, 0, bytes));
    auto* const channels = reinterpret_cast<Channel*>(weights + bytes);
    for (int32_t c = 0; c < p.out_channels; ++c) {
      int8_t* const lane = weights + c / kVectorBytes * filter_bytes(p) + c % kVectorBytes;
      for (int32_t tap = 0; tap < p.window.taps(); ++tap) {
        lane[tap * kVectorBytes] = constants.weight(tap * p.out_channels + c);
      }
      channels[c] = known_channel(p, constants, c, c, p.out_channels);
    }
  }

  static int64_t scratch_bytes(const Params& p) { return DepthwiseTile(p.window).bytes(p.window); }

  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

MIDGE_HEADER_OF(Depthwise, PackedDepthwise)

#if MIDGE_BUILDS_PIE

namespace detail {

class DepthwiseLayer {
 public:
  // `aligned_weights` is where 16 channels' weights are copied, or null if `weights` are packed.
  DepthwiseLayer(const ConvParams<int8_t>& p, const DepthwiseTile& tile, const Channel* channels,
                 const int8_t* weights, int8_t* aligned_weights, int8_t* scratch)
      : p_(p),
        tile_(tile),
        channels_(channels),
        weights_(weights),
        aligned_weights_(aligned_weights),
        staged_(scratch),
        sums_(scratch + tile.input_bytes(p.window)) {}

  MIDGE_NOINLINE void run(const int8_t* input, int8_t* const outputs) const {
    const Window& w = p_.window;
    int8_t* output = outputs;
    for (int32_t batch = 0; batch < w.batches; ++batch) {
      for (int32_t y = 0; y < w.y.output; y += tile_.rows) {
        for (int32_t x = 0; x < w.x.output; x += tile_.columns) {
          const Part rows = {y, lesser(tile_.rows, w.y.output - y)};
          const Part columns = {x, lesser(tile_.columns, w.x.output - x)};
          run_tile(rows, columns, input, output);
          output += rows.count * columns.count * p_.out_channels;
        }
      }
      input += w.y.input * w.x.input * p_.in_channels;
    }
    clamp_outputs(p_, outputs);
  }

 private:
  // The inputs under some outputs, along one axis.
  struct Reach {
    Reach(const WindowAxis& axis, Part outputs)
        : total(DepthwiseTile::inputs(axis, outputs.count)),
          first(greater<int32_t>(axis.origin(outputs.first), 0)),
          skipped(first - axis.origin(outputs.first)),
          inside(lesser(total - skipped, axis.input - first)) {}

    int32_t total;
    int32_t first;    // The first one inside the image,
    int32_t skipped;  // the padding before it,
    int32_t inside;   // and how many are inside. Zero or less if none is.
  };

  MIDGE_ALWAYS_INLINE void run_tile(Part rows, Part columns, const int8_t* image,
                                    int8_t* output) const {
    const Window& w = p_.window;
    const int32_t count = p_.out_channels;
    const Reach y(w.y, rows);
    const Reach x(w.x, columns);
    const int32_t pitch = x.total * kVectorBytes;
    if (y.inside != y.total || x.inside != x.total) {
      Mover::fill(staged_, static_cast<int8_t>(p_.input_zero), y.total * pitch);
    }
    const auto pixel_bytes = static_cast<size_t>(p_.in_channels);
    const drivers::Repeat across = {x.inside, kVectorBytes, pixel_bytes};
    const drivers::Repeat down = {y.inside, static_cast<size_t>(pitch), w.x.input * pixel_bytes};
    const drivers::Repeat taps = {w.taps(), kVectorBytes, static_cast<size_t>(count)};
    const bool is_wide = x.inside >= y.inside;

    // A window of one column is taken as one line, and so is a tile of one column.
    WindowRow row = {columns.count, w.x.stride * kVectorBytes,   w.y.kernel, w.y.dilation * pitch,
                     w.x.kernel,    w.x.dilation * kVectorBytes, weights_};
    const int32_t row_step = w.y.stride * pitch;
    int32_t row_count = rows.count;
    if (w.x.kernel == 1) {
      row = {row.pixels, row.pixel_step, 1, 0, row.lines, row.line_step, weights_};
    }
    if (columns.count == 1) {
      row.pixels = row_count;
      row.pixel_step = row_step;
      row_count = 1;
    }

    for (int32_t first = 0; first < count; first += kVectorBytes) {
      const int32_t lanes = lesser(count - first, kVectorBytes);
      if (x.inside > 0 && y.inside > 0) {
        stage(staged_ + y.skipped * pitch + x.skipped * kVectorBytes,
              image + (y.first * w.x.input + x.first) * p_.in_channels, {first, lanes},
              is_wide ? across : down, is_wide ? down : across);
      }
      if (aligned_weights_ != nullptr) {
        copy_pieces<kVectorBytes>(aligned_weights_, weights_ + first, lanes, taps, kOnce);
        row.weights = aligned_weights_;
      } else {
        row.weights = weights_ + first * taps.count;
      }
      add_rows(row, row_count, row_step);
      const int32_t pixels = rows.count * columns.count;
      if (p_.is_rectified()) {
        finish_lanes<false>(channels_ + first, lanes, pixels, output + first);
      } else {
        finish_lanes<true>(channels_ + first, lanes, pixels, output + first);
      }
    }
  }

  // Gives each of some output channels a lane with its input, for a rectangle of pixels.
  MIDGE_ALWAYS_INLINE void stage(int8_t* to, const int8_t* from, Part channels,
                                 const drivers::Repeat& inner, const drivers::Repeat& outer) const {
    if (p_.in_channels == p_.out_channels) {
      return copy_pieces<kVectorBytes>(to, from + channels.first, channels.count, inner, outer);
    }
    const int32_t multiplier = p_.out_channels / p_.in_channels;
    for (int32_t c = channels.first; c < channels.end(); ++c, ++to) {
      drivers::WordMover::copy(reinterpret_cast<char*>(to),
                               reinterpret_cast<const char*>(from) + c / multiplier, 1, inner,
                               outer);
    }
  }

  MIDGE_NOINLINE void add_rows(const WindowRow& row, int32_t count, int32_t step) const {
    // With a longer step, what the 3x3 loop loads ahead could lie outside the scratch.
    const bool is_3x3 = row.lines == 3 && row.taps == 3 && row.pixel_step <= 2 * row.line_step;
    const int8_t* window = staged_;
    for (int8_t* sums = sums_; count > 0; --count, window += step) {
      sums = is_3x3 ? add_3x3_windows(row, window, sums) : add_windows(row, window, sums);
    }
  }

  template <bool kIsSigned>
  MIDGE_NOINLINE void finish_lanes(const Channel* channel, int32_t lanes, int32_t pixels,
                                   int8_t* output) const {
    static constexpr LanePlace kPlaces[] = {
        LanePlace(0),  LanePlace(1),  LanePlace(2),  LanePlace(3), LanePlace(4),  LanePlace(5),
        LanePlace(6),  LanePlace(7),  LanePlace(8),  LanePlace(9), LanePlace(10), LanePlace(11),
        LanePlace(12), LanePlace(13), LanePlace(14), LanePlace(15)};
    const int32_t step = p_.out_channels;
    const LanePlace* place = kPlaces;
    for (int8_t* const end = output + lanes; output != end; ++output, ++channel, ++place) {
      if (MIDGE_RARELY(!channel->is_quick())) {
        finish_unusual(*channel, *place, pixels, output);
      } else {
        finish_lane<kIsSigned>(*channel, sums_, *place, pixels, output, step);
      }
    }
  }

  MIDGE_NOINLINE void finish_unusual(const Channel& channel, const LanePlace& place, int32_t pixels,
                                     int8_t* output) const {
    channel.write_unusual(p_, pixels, output, [&](int32_t pixel) {
      return lane_sum(sums_ + pixel * kLaneSumsBytes, place);
    });
  }

  const ConvParams<int8_t>& p_;
  DepthwiseTile tile_;
  const Channel* channels_;
  const int8_t* weights_;
  int8_t* aligned_weights_;
  int8_t* staged_;
  int8_t* sums_;
};

}  // namespace detail

MIDGE_NOINLINE inline void Depthwise::run(const Params& p, const int8_t* input,
                                          const int8_t* weights, const int32_t* bias,
                                          const void* table, int8_t* output, void* scratch) {
  const DepthwiseTile tile(p.window);
  auto* const aligned_weights = static_cast<int8_t*>(scratch);
  int8_t* const staged = aligned_weights + filter_bytes(p);
  auto* const channels = reinterpret_cast<Channel*>(staged + tile.bytes(p.window));
  const MultiplierTable multipliers(table, p.multiplier_count());
  const int32_t taps = p.window.taps();
  const int32_t count = p.out_channels;
  for (int32_t c = 0; c < count; ++c) {
    int32_t sum = 0;
    for (int32_t at = c; at < taps * count; at += count) sum += weights[at];
    channels[c] =
        Channel::of(p, taps, bias != nullptr ? bias[c] : 0, p.input_zero * sum, multipliers[c]);
  }
  detail::DepthwiseLayer(p, tile, channels, weights, aligned_weights, staged).run(input, output);
}

MIDGE_NOINLINE inline void PackedDepthwise::run(const Params& p, const int8_t* input,
                                                const int8_t* /*weights*/, const int32_t* /*bias*/,
                                                const void* table, int8_t* output, void* scratch) {
  const auto* const weights = static_cast<const int8_t*>(table);
  const auto* const channels =
      reinterpret_cast<const Channel*>(weights + filter_bytes(p) * vectors_for(p.out_channels));
  detail::DepthwiseLayer(p, DepthwiseTile(p.window), channels, weights, nullptr,
                         static_cast<int8_t*>(scratch))
      .run(input, output);
}

#endif

}  // namespace midge::pie
