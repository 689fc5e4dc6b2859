// Int8 depthwise convolution for Helium, with any kernel, stride and dilation.
//
// Each span of pixels gets a list of where its taps read, in which a tap outside the image points
// at a pixel of input_zero, so the inner loop (depthwise_vector.h) knows no geometry.
//
// With 16 channels or more, a vector is 16 channels of a pixel and the weights are read in place.
// The last vector starts early rather than end short. With fewer channels a vector is as many
// whole pixels as fit, and the table holds the weights repeated to match.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv_contract.h"
#include "midge/kernels/helium/depthwise_vector.h"
#include "midge/kernels/helium/mover.h"
#include "midge/kernels/scalar/channel_table.h"
#include "midge/kernels/scalar/spans.h"

namespace midge::helium {

struct Depthwise : ConvKernel<Depthwise, ConvInt8> {
  static constexpr Isa kIsa = Isa::kHelium;

  static bool accepts(const Params& p, const Constants& constants) {
    return p.in_channels == p.out_channels && p.window.taps() <= kMostTaps &&
           constants.max_shift < 0 && scalar::has_symmetric_weights(p, constants);
  }

  // The constants of each vector of a pixel, then the repeated weights.
  static int64_t table_bytes(const Params& p) {
    return int64_t{sizeof(VectorConstants)} * divide_up(p.out_channels, kVectorBytes) +
           (is_narrow(p) ? p.window.taps() * kVectorBytes : 0);
  }

  static void pack(const Params& p, const Constants& constants, void* table) {
    const int32_t channels = p.out_channels;
    auto* vector = static_cast<VectorConstants*>(table);
    for (int32_t first = 0; first < channels; first += kVectorBytes, ++vector) {
      const int32_t start = is_narrow(p) ? 0 : lesser(first, channels - kVectorBytes);
      for (int32_t byte = 0; byte < kVectorBytes; ++byte) {
        pack_channel(p, constants, (start + byte) % channels, byte, *vector);
      }
    }
    if (!is_narrow(p)) return;
    auto* const repeated = reinterpret_cast<int8_t*>(vector);
    for (int32_t i = 0; i < p.window.taps() * kVectorBytes; ++i) {
      repeated[i] = constants.weight(i / kVectorBytes * channels + i % kVectorBytes % channels);
    }
  }

  // The list of taps, then the pixel of padding.
  static int64_t scratch_bytes(const Params& p) {
    return int64_t{p.window.taps()} * kPointerBytes + p.in_channels;
  }

  static void run(const Params& p, const int8_t* input, const int8_t* weights, const int32_t* bias,
                  const void* table, int8_t* output, void* scratch);

 private:
  static constexpr int32_t kPointerBytes = 4;
  // Keeps the list small, and the sums clear of saturation.
  static constexpr int32_t kMostTaps = 1024;

  static constexpr bool is_narrow(const Params& p) { return p.out_channels < kVectorBytes; }

  static void pack_channel(const Params& p, const Constants& constants, int32_t channel,
                           int32_t byte, VectorConstants& vector) {
    int32_t sum = 0;
    for (int32_t tap = 0; tap < p.window.taps(); ++tap) {
      sum += constants.weight(tap * p.out_channels + channel);
    }
    const Multiplier multiplier = constants.multiplier(p.per_channel ? channel : 0);
    vector.biases[byte % 4][byte / 4] = scalar::folded_bias(p, constants, channel, sum);
    vector.scales[byte % 4].mantissas[byte / 4] = multiplier.mantissa;
    vector.scales[byte % 4].shifts[byte / 4] = static_cast<int8_t>(multiplier.shift);
  }
};

#if MIDGE_BUILDS_HELIUM

namespace detail {

// Points the taps that are inside at the input. The others are left alone.
MIDGE_ALWAYS_INLINE void list_taps(const ConvParams<int8_t>& p, const scalar::PixelSpan& span,
                                   const int8_t* input, const int8_t** taps) {
  const Window& w = p.window;
  const size_t column_step = static_cast<size_t>(p.in_channels) * w.x.dilation;
  const size_t row_step = static_cast<size_t>(p.in_channels) * w.x.input * w.y.dilation;
  size_t row_start = span.first_input * p.in_channels;
  taps += span.first_row * w.x.kernel + span.first_column;
  for (int32_t row = 0; row < span.rows; ++row, row_start += row_step, taps += w.x.kernel) {
    for (int32_t column = 0; column < span.columns; ++column) {
      taps[column] = input + row_start + column * column_step;
    }
  }
}

MIDGE_NOINLINE inline void convolve_wide(const ConvParams<int8_t>& p, const DepthwiseJob& job,
                                         int32_t pixels, const int8_t* weights, const void* table,
                                         int8_t* output) {
  const size_t channels = p.out_channels;
  const size_t last = channels - kVectorBytes;
  for (size_t offset = 0; pixels > 0; --pixels, offset += channels * p.window.x.stride) {
    const auto* constants = static_cast<const VectorConstants*>(table);
    for (size_t c = 0;; c = lesser<size_t>(c + kVectorBytes, last)) {
      convolve_vector<false>(job, offset + c, weights + c, channels, constants, output + c);
      if (c == last) break;
    }
    output += channels;
  }
}

MIDGE_NOINLINE inline void convolve_narrow(const ConvParams<int8_t>& p, DepthwiseJob& job,
                                           int32_t pixels, const void* table, int8_t* output) {
  const int32_t stride = p.window.x.stride;
  const int32_t step =
      stride == 1 ? kVectorBytes / p.out_channels * p.out_channels : p.out_channels;
  const int32_t bytes = pixels * p.out_channels;
  for (int32_t done = 0; done < bytes; done += step) {
    const auto* constants = static_cast<const VectorConstants*>(table);
    job.bytes = lesser(step, bytes - done);
    convolve_vector<true>(job, done * stride, reinterpret_cast<const int8_t*>(constants + 1),
                          kVectorBytes, constants, output + done);
  }
}

}  // namespace detail

MIDGE_NOINLINE inline void Depthwise::run(const Params& p, const int8_t* input,
                                          const int8_t* weights, const int32_t* /*bias*/,
                                          const void* table, int8_t* output, void* scratch) {
  static_assert(sizeof(void*) == kPointerBytes, "scratch_bytes() is wrong");
  const Window& w = p.window;
  auto** const taps = static_cast<const int8_t**>(scratch);
  auto* const padding = reinterpret_cast<int8_t*>(taps + w.taps());
  Mover::fill(padding, static_cast<int8_t>(p.input_zero), p.in_channels);

  DepthwiseJob job = {taps, w.taps(), 1, p.output_zero, p.clamp.min, p.clamp.max, 0};
  scalar::SpanCursor cursor(w);
  for (int32_t left = w.output_pixels(); left > 0;) {
    scalar::PixelSpan span = cursor.next(left);
    left -= span.pixels;
    // The padding is one pixel long, so a span that reads it goes a pixel at a time.
    const bool clipped = span.rows * span.columns != job.tap_count;
    const int32_t pixels = clipped ? 1 : span.pixels;
    if (clipped) {
      for (int32_t tap = 0; tap < job.tap_count; ++tap) taps[tap] = padding;
    }
    for (int32_t done = 0; done < span.pixels; done += pixels, span.first_input += w.x.stride) {
      detail::list_taps(p, span, input, taps);
      if (is_narrow(p)) {
        detail::convolve_narrow(p, job, pixels, table, output);
      } else {
        detail::convolve_wide(p, job, pixels, weights, table, output);
      }
      output += pixels * p.out_channels;
    }
  }
}

#endif

}  // namespace midge::helium
