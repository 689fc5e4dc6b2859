// Between real and quantised values, and from one quantisation to another.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/half.h"
#include "midge/base/memory.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/packed_weight.h"
#include "midge/kernels/elementwise/unary.h"
#include "midge/kernels/math/requantize.h"

namespace midge {

// --- With one scale for the tensor, as Ops for Unary

// Rounds halves away from zero. NaN counts as 0.
template <class T>
struct Quantize {
  float scale;
  int32_t zero;
  MIDGE_FIELDS(scale, zero)

  T operator()(float x) const {
    const float steps = clamp(isnan(x) ? 0 : x / scale, static_cast<float>(lowest<T>() - zero),
                              static_cast<float>(highest<T>() - zero));
    // Equals roundf(), which is a slow call on most chips.
    return static_cast<T>(static_cast<int32_t>(steps + copysignf(kBelowHalf, steps)) + zero);
  }
};

template <class T>
struct Dequantize {
  float scale;
  int32_t zero;
  MIDGE_FIELDS(scale, zero)

  constexpr float operator()(T x) const {
    return integer_factor(scale) * static_cast<float>(x - zero);
  }
};

template <class In, class Out>
struct Rescale {
  int32_t zero;
  Requantize<Out> output;
  MIDGE_FIELDS(zero, output)

  constexpr Out operator()(In x) const {
    return sizeof(In) < sizeof(int32_t) ? output(x - zero) : output.wide(int64_t{x} - zero);
  }
};

template <class In>
struct RescaleToInt32 {
  int32_t input_zero;
  Multiplier multiplier;
  int32_t output_zero;
  MIDGE_FIELDS(input_zero, multiplier, output_zero)

  constexpr int32_t operator()(In stored) const {
    const int32_t x = stored - input_zero;
    // A factor above 1 rounds only once, so it can use 64 bits where rescale() would wrap around.
    const int64_t scaled =
        multiplier.shift > 0
            ? ((int64_t{x} * multiplier.mantissa >> (30 - multiplier.shift)) + 1) >> 1
            : rescale(x, multiplier);
    return saturate<int32_t>(scaled + output_zero);
  }
};

// --- With a scale for each channel or block

// A tensor of [outer, channels, inner] values, with its scales and zero points as the file has
// them, at any alignment. Null scales are all 1, and null zero points, which are int64, all 0.
struct Channels {
  int32_t outer;
  int32_t channels;
  int32_t inner;
  bool half_scales;  // float16 instead of float32.
  MIDGE_FIELDS(outer, channels, inner, half_scales)

  // Calls run(op, begin, end) for each run of values that share an Op, made of {scale, zero}.
  template <class Op, class Run>
  void for_each_run(const void* scales, const void* zeros, Run run) const {
    int32_t begin = 0;
    for (int32_t slice = 0; slice < outer; ++slice) {
      for (int32_t channel = 0; channel < channels; ++channel, begin += inner) {
        const int64_t zero = zeros != nullptr ? load_unaligned<int64_t>(zeros, channel) : 0;
        run(Op{scale(scales, channel), static_cast<int32_t>(zero)}, begin, begin + inner);
      }
    }
  }

  float scale(const void* scales, int32_t channel) const {
    if (scales == nullptr) return 1;
    return half_scales ? half_to_float(load_unaligned<uint16_t>(scales, channel))
                       : load_unaligned<float>(scales, channel);
  }
};

template <class T>
struct QuantizeChannels {
  using Params = Channels;

  static void run(const Params& p, const float* input, const void* scales, const void* zeros,
                  T* output) {
    p.for_each_run<Quantize<T>>(scales, zeros, [=](Quantize<T> op, int32_t begin, int32_t end) {
      for (int32_t i = begin; i < end; ++i) output[i] = op(input[i]);
    });
  }
};

// To 4-bit values of T's signedness. Each byte holds two, the low half first.
template <class T>
struct QuantizeTo4Bits {
  using Params = Channels;

  static void run(const Params& p, const float* input, const void* scales, const void* zeros,
                  uint8_t* output) {
    p.for_each_run<Quantize<T>>(scales, zeros, [=](Quantize<T> op, int32_t begin, int32_t end) {
      for (int32_t i = begin; i < end; ++i) {
        const int code = clamp<int>(op(input[i]), lowest<T>() / 16, highest<T>() / 16) & 15;
        output[i / 2] = static_cast<uint8_t>(i % 2 == 0 ? code : output[i / 2] | code << 4);
      }
    });
  }
};

// With kPacked, the input is such 4-bit values.
template <class T, int kPacked = 0>
struct DequantizeChannels {
  using Params = Channels;

  static void run(const Params& p, const T* input, const void* scales, const void* zeros,
                  float* output) {
    p.for_each_run<Dequantize<T>>(scales, zeros, [=](Dequantize<T> op, int32_t begin, int32_t end) {
      for (int32_t i = begin; i < end; ++i) output[i] = op(value(input, i));
    });
  }

  static T value(const T* input, int32_t index) {
    if constexpr (kPacked == 0) {
      return input[index];
    } else if constexpr (kIsSame<T, uint8_t>) {
      return packed_weight<4>(input, index) & 15;
    } else {
      return packed_weight<4>(reinterpret_cast<const uint8_t*>(input), index);
    }
  }
};

MIDGE_HEADER_OF(Quantize, Dequantize, Rescale, RescaleToInt32, QuantizeChannels, QuantizeTo4Bits,
                DequantizeChannels)

}  // namespace midge
