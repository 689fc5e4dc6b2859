// How an output channel's sums become bytes. PIE has no product of 32-bit lanes and no shift that
// differs between lanes, so this is scalar work. The kernels take one channel through a whole tile
// of pixels, with its constants in registers.
//
// With a right shift n >= 1, and t = floor(sum * mantissa / 2^30), the two roundings of rescale()
// and the zero point come to
//
//   (t + rounding - 2 * (t < 0)) >> (n + 1),   where rounding = 1 + (2 * output_zero + 1) * 2^n.
//
// t is the high word of 4 * sum * mantissa. Under a ReLU the term for its sign can be left out.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/targets/pie/assembly.h"

namespace midge::pie {

// Three words, of which the sign of the second tells the kind. The bias has the input's zero point
// folded in.
//
//   quick      4 * bias   mantissa    32 * rounding + n + 1    by the formula above
//   constant   0          0           the output               as converters leave a dead channel
//   general    bias       -mantissa   the multiplier's shift   by rescale()
class Channel {
 public:
  // `zero_term` is input_zero times the sum of the channel's weights.
  static Channel of(const ConvParams<int8_t>& p, int32_t depth, int32_t bias, int32_t zero_term,
                    Multiplier by) {
    const int32_t folded = wrapping_subtract(bias, zero_term);
    const int32_t reach = depth * 255 * 128;  // How far from the bias a sum can be.
    const int32_t room = (int32_t{1} << 29) - reach;
    const int32_t n = -by.shift;
    if (n < 1 || n > kMostShift || bias <= -room || bias >= room) {
      return unusual(p, reach, bias, Channel(folded, -by.mantissa, by.shift));
    }
    const int32_t rounding = 1 + (2 * p.output_zero + 1) * (int32_t{1} << n);
    return {4 * folded, by.mantissa, 32 * rounding + n + 1};
  }

  bool is_quick() const { return mantissa_ > 0; }
  int32_t four_biases() const { return bias_; }
  int32_t mantissa() const { return mantissa_; }
  int32_t rounding() const { return rest_ >> 5; }
  // A shift takes only the low five bits of its amount.
  int32_t shift_in_low_bits() const { return rest_; }

  // Writes `pixels` outputs of a channel that is not quick. sum_at(pixel) gives their products.
  template <class SumAt>
  MIDGE_ALWAYS_INLINE void write_unusual(const ConvParams<int8_t>& p, int32_t pixels,
                                         int8_t* output, SumAt sum_at) const {
    const int32_t step = p.out_channels;
    if (mantissa_ == 0) {
      const auto value = static_cast<int8_t>(rest_);
      for (int8_t* const end = output + pixels * step; output != end; output += step) {
        *output = value;
      }
      return;
    }
    for (int32_t pixel = 0; pixel < pixels; ++pixel, output += step) {
      *output = finish(p, wrapping_add(sum_at(pixel), bias_));
    }
  }

 private:
  static constexpr int32_t kMostShift = 18;  // With more, 32 * rounding may not fit.

  Channel(int32_t bias, int32_t mantissa, int32_t rest)
      : bias_(bias), mantissa_(mantissa), rest_(rest) {}

  MIDGE_NOINLINE int8_t finish(const ConvParams<int8_t>& p, int32_t sum) const {
    return p.clamp(wrapping_add<int32_t>(rescale(sum, {-mantissa_, rest_}), p.output_zero));
  }

  // An output never falls as its sum rises, so the two ends tell whether it is constant.
  MIDGE_NOINLINE static Channel unusual(const ConvParams<int8_t>& p, int32_t reach, int32_t bias,
                                        const Channel& general) {
    if (general.rest_ >= 0) return general;
    const int8_t least = general.finish(p, greater<int32_t>(bias, INT32_MIN + reach) - reach);
    const int8_t most = general.finish(p, lesser<int32_t>(bias, INT32_MAX - reach) + reach);
    return least == most ? Channel(0, 0, least) : general;
  }

  int32_t bias_;
  int32_t mantissa_;
  int32_t rest_;
};

constexpr int64_t channel_bytes(const ConvParams<int8_t>& p) {
  return p.out_channels * int64_t{sizeof(Channel)};
}

// The Channel of a layer whose constants are known. Its weights lie `step` apart from `first`.
inline Channel known_channel(const ConvParams<int8_t>& p, const ConvConstants<ConvInt8>& constants,
                             int32_t channel, int32_t first, int32_t step) {
  int32_t sum = 0;
  for (int32_t k = 0; k < p.depth(); ++k) sum += constants.weight(first + k * step);
  return Channel::of(p, p.depth(), constants.bias(channel), p.input_zero * sum,
                     constants.multiplier(p.per_channel ? channel : 0));
}

#if MIDGE_BUILDS_PIE

// Takes %[sum] as far as the last shift. Changes %[spare].
// clang-format off
#define MIDGE_PIE_SCALE_AND_ROUND                    \
  "   addx4   %[sum], %[sum], %[bias]            \n" \
  "   mulsh   %[sum], %[sum], %[mantissa]        \n" \
  "   .if %[is_signed]                           \n" \
  "   srai    %[spare], %[sum], 31               \n" \
  "   addx2   %[sum], %[spare], %[sum]           \n" \
  "   .endif                                     \n" \
  "   add     %[sum], %[sum], %[rounding]        \n"
// clang-format on

// The quick loops only saturate to a byte, which is all that most layers ask. This applies a
// narrower clamp afterwards.
MIDGE_NOINLINE inline void clamp_outputs(const ConvParams<int8_t>& p, int8_t* output) {
  const Clamp<int8_t> limits = p.clamp;
  if (limits.min == INT8_MIN && limits.max == INT8_MAX) return;
  int8_t* const end = output + p.window.output_pixels() * p.out_channels;
  for (; output != end && misalignment(output) != 0; ++output) *output = limits(*output);
  // clang-format off
  __asm__ volatile(
      MIDGE_PIE_REPEAT("q1", "%[min]")
      MIDGE_PIE_REPEAT("q2", "%[max]")
      "   loopnez        %[vectors], 1f      \n"
      "   ee.vld.128.ip  q0, %[output], 0    \n"
      "   ee.vmax.s8     q0, q0, q1          \n"
      "   ee.vmin.s8     q0, q0, q2          \n"
      "   ee.vst.128.ip  q0, %[output], 16   \n"
      "1:                                    \n"
      : [output] "+&r"(output)
      : [vectors] "r"((end - output) / kVectorBytes), [min] "r"(repeated_byte(limits.min)),
        [max] "r"(repeated_byte(limits.max))
      : "memory");
  // clang-format on
  for (; output != end; ++output) *output = limits(*output);
}

#endif

}  // namespace midge::pie
