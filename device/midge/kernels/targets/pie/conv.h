// Int8 convolution for the ESP32-S3. It gathers the windows of a tile of pixels into aligned
// patches, which takes care of padding and of the input's alignment, and then takes each filter
// through the whole tile (products.h).
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/drivers/patches.h"
#include "midge/kernels/drivers/spans.h"
#include "midge/kernels/targets/pie/channel.h"
#include "midge/kernels/targets/pie/products.h"

namespace midge::pie {

// The most pixels in a tile. Even deep patches come a few at a time, to share the filter.
constexpr int32_t tile_pixels(int32_t depth) {
  return clamp<int32_t>(kTileBytes / padded_depth(depth), depth <= 1024 ? 4 : 2, 64);
}

constexpr int32_t patches_bytes(const ConvParams<int8_t>& p) {
  return lesser(tile_pixels(p.depth()), p.window.output_pixels()) * padded_depth(p.depth()) +
         kLookAheadBytes;
}

constexpr bool suits_patches(const ConvParams<int8_t>& p) {
  return p.groups == 1 && p.depth() <= kMostDepth;
}

// Reads the weights in place, and has the usual table. It works its Channels out at each call,
// which costs about what one more pixel would, and saves keeping them all in RAM. The scratch is
//
//   one filter, aligned | patches | a Channel for each filter
struct Conv : ConvKernel<Conv, ConvInt8> {
  static constexpr Isa kIsa = Isa::kPie;
  static constexpr bool kServesDenseLayers = false;

  static bool accepts(const Params& p, const Constants& /*constants*/) {
    return suits_patches(p) && p.window.output_pixels() >= 4;
  }
  static int64_t scratch_bytes(const Params& p) {
    return padded_depth(p.depth()) + patches_bytes(p) + channel_bytes(p);
  }

  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);
};

// The scratch is the patches, and the table is
//
//   filters[out_channels][padded_depth()] | a Channel for each
struct PackedConv : ConvKernel<PackedConv, ConvInt8> {
  static constexpr Isa kIsa = Isa::kPie;
  static constexpr bool kPacksWeights = true;
  static constexpr int32_t kTableAlignment = kVectorBytes;

  static bool accepts(const Params& p, const Constants& /*constants*/) {
    return suits_patches(p) && p.window.output_pixels() > 1;
  }
  static int64_t table_bytes(const Params& p) {
    return int64_t{padded_depth(p.depth())} * p.out_channels + channel_bytes(p);
  }
  static void pack(const Params& p, const Constants& constants, void* table) {
    pack_filters(p, constants, p.depth(), 1, table);
  }
  static int64_t scratch_bytes(const Params& p) { return patches_bytes(p); }

  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);

 protected:
  // Weight k of channel c is the model's c * channel_step + k * step.
  static void pack_filters(const Params& p, const Constants& constants, int32_t channel_step,
                           int32_t step, void* table) {
    const int32_t depth = p.depth();
    const size_t padded = padded_depth(depth);
    auto* filter = static_cast<int8_t*>(table);
    auto* const channels = reinterpret_cast<Channel*>(filter + padded * p.out_channels);
    for (int32_t c = 0; c < p.out_channels; ++c, filter += padded) {
      memset(filter, 0, padded);
      for (int32_t k = 0; k < depth; ++k) filter[k] = constants.weight(c * channel_step + k * step);
      channels[c] = known_channel(p, constants, c, c * channel_step, step);
    }
  }
};

// A depthwise layer with one input channel is a convolution whose weights are transposed.
struct PackedSingleChannel : PackedConv {
  static bool accepts(const Params& p, const Constants& constants) {
    return p.in_channels == 1 && PackedConv::accepts(p, constants);
  }
  static void pack(const Params& p, const Constants& constants, void* table) {
    pack_filters(p, constants, 1, p.out_channels, table);
  }
};

MIDGE_HEADER_OF(Conv, PackedConv, PackedSingleChannel)

#if MIDGE_BUILDS_PIE

namespace detail {

MIDGE_NOINLINE inline void convolve(const Products& job, int32_t filter_step, int8_t* patches,
                                    const int8_t* input, int8_t* const outputs) {
  const ConvParams<int8_t>& p = job.p;
  const int32_t depth = job.depth;
  const int32_t padded = padded_depth(depth);
  const MultiplyTile multiply =
      p.is_rectified() ? multiply_tile_for<false>(depth) : multiply_tile_for<true>(depth);
  const int32_t tile = tile_pixels(depth);
  const bool is_pointwise = p.window.is_pointwise();
  const drivers::PatchGatherer<Mover, int8_t> gatherer(p, p.in_channels, padded);
  drivers::SpanCursor cursor(p.window);
  int8_t* output = outputs;
  for (int32_t left = p.window.output_pixels(); left > 0; left -= tile) {
    const int32_t pixels = lesser(left, tile);
    if (is_pointwise) {
      const drivers::Repeat across = {pixels, static_cast<size_t>(padded),
                                      static_cast<size_t>(depth)};
      copy_pieces<kVectorBytes>(patches, input, depth, across, kOnce);
      input += pixels * depth;
    } else {
      for (int32_t done = 0; done < pixels;) {
        const drivers::PixelSpan span = cursor.next(pixels - done);
        gatherer.gather(span, input, patches + done * padded);
        done += span.pixels;
      }
    }
    multiply(job, filter_step, pixels, output);
    output += pixels * p.out_channels;
  }
  clamp_outputs(p, outputs);
}

}  // namespace detail

MIDGE_NOINLINE inline void Conv::run(const Params& p, const int8_t* input, const int8_t* weights,
                                     const int32_t* bias, const void* table, int8_t* output,
                                     void* scratch) {
  const int32_t depth = p.depth();
  const int32_t padded = padded_depth(depth);
  auto* const filter = static_cast<int8_t*>(scratch);
  int8_t* const patches = filter + padded;
  auto* const channels = reinterpret_cast<Channel*>(patches + patches_bytes(p));

  // A filter's product with a patch of zero points is the term that its bias takes in.
  Mover::fill(patches, static_cast<int8_t>(p.input_zero), padded);
  const MultiplierTable multipliers(table, p.multiplier_count());
  for_each_row_sum<MatVec>(patches, 0, depth, weights, p.out_channels, [&](int32_t c, int32_t sum) {
    channels[c] = Channel::of(p, depth, bias != nullptr ? bias[c] : 0, sum, multipliers[c]);
  });

  Mover::fill(filter, 0, padded);
  const bool needs_copy = depth != padded || misalignment(weights) != 0;
  const Products job = {p, depth, channels, weights, needs_copy ? filter : nullptr, patches};
  detail::convolve(job, depth, patches, input, output);
}

MIDGE_NOINLINE inline void PackedConv::run(const Params& p, const int8_t* input,
                                           const int8_t* /*weights*/, const int32_t* /*bias*/,
                                           const void* table, int8_t* output, void* scratch) {
  const int32_t padded = padded_depth(p.depth());
  const auto* const filters = static_cast<const int8_t*>(table);
  const auto* const channels = reinterpret_cast<const Channel*>(filters + padded * p.out_channels);
  auto* const patches = static_cast<int8_t*>(scratch);
  detail::convolve({p, p.depth(), channels, filters, nullptr, patches}, padded, patches, input,
                   output);
}

#endif

}  // namespace midge::pie
