// Turns a convolution's sums into outputs. A kernel keeps its finisher in registers: a store of a
// byte may alias anything, so the compiler would read Params again after each output.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/drivers/hints.h"

namespace midge::drivers {

// The high word of a product. Armv6-M has no instruction for it, and its library call is slow.
MIDGE_ALWAYS_INLINE uint32_t multiply_high(uint32_t a, uint32_t b) {
  if constexpr (MIDGE_BUILDS_ARMV6M) {
    const uint32_t middle = (a >> 16) * (b & 0xFFFF) + (((a & 0xFFFF) * (b & 0xFFFF)) >> 16);
    return (a >> 16) * (b >> 16) + (middle >> 16) +
           (((a & 0xFFFF) * (b >> 16) + (middle & 0xFFFF)) >> 16);
  } else {
    return static_cast<uint32_t>((uint64_t{a} * b) >> 32);
  }
}

// For float and 64-bit sums.
template <class Types, class Sum = typename Types::Sum>
class Finisher {
 public:
  using Value = typename Types::Value;
  using Scale = Multiplier;

  static bool accepts(const ConvConstants<Types>& /*constants*/) { return true; }
  static Scale scale(Multiplier multiplier) { return multiplier; }

  explicit Finisher(const ConvParams<Value>& p) : zero_(p.output_zero), clamp_(p.clamp) {}

  MIDGE_ALWAYS_INLINE Value operator()(Sum sum, [[maybe_unused]] Scale by) const {
    if constexpr (kIsFloat<Sum>) {
      return clamp_(sum);
    } else {
      return clamp_(wrapping_add(rescale(sum, by), zero_));
    }
  }

 private:
  int32_t zero_;
  Clamp<Value> clamp_;
};

// With a right shift s >= 1, rescale() is (((t + 1) >> 1) + 2^(s-1) - (sum < 0)) >> s, where
// t = floor(sum * mantissa / 2^30) is the high word of one product. Merging the shifts gives
//
//   (1 + ((t + 1) >> s)) >> 1   for a positive sum,
//   (0 - (-t >> s)) >> 1        for a negative one.
//
// t needs 33 bits, but its magnitude fits an unsigned word for every sum. The zero point joins the
// last shift, with 256 added. That changes no byte of the output, and keeps both lines from
// overflowing: the first stays below 2^32, and the second above -2^31.
template <class Types>
class Finisher<Types, int32_t> {
 public:
  using Value = typename Types::Value;

  struct Scale {
    uint32_t twice_mantissa;
    int32_t right_shift;
  };

  // A factor of a half or more hardly occurs where many products are added.
  static bool accepts(const ConvConstants<Types>& constants) {
    return constants.only_shifts_right();
  }

  MIDGE_ALWAYS_INLINE static Scale scale(Multiplier by) {
    return {settled(static_cast<uint32_t>(by.mantissa) * 2), settled(-by.shift)};
  }

  Finisher(int32_t zero, Clamp<Value> clamp)
      : rounding_(2 * (zero + kLift) + 1),
        min_(clamp.min + kLift),
        max_(clamp.max + kLift),
        rectifies_(clamp.min >= zero) {}
  explicit Finisher(const ConvParams<Value>& p) : Finisher(p.output_zero, p.clamp) {}

  MIDGE_ALWAYS_INLINE Value operator()(int32_t sum, Scale by) const {
    const uint32_t twice = static_cast<uint32_t>(sum) * 2;
    int32_t result = min_;
    if (sum >= 0) {
      const uint32_t t = multiply_high(twice, by.twice_mantissa);
      result = clamped(static_cast<int32_t>((((t + 1) >> by.right_shift) + rounding_) >> 1));
    } else if (!rectifies_) {
      // Read as unsigned, a negative factor is 2^32 too large.
      const uint32_t minus_t = by.twice_mantissa - multiply_high(twice, by.twice_mantissa);
      result = clamped(static_cast<int32_t>(rounding_ + ~(minus_t >> by.right_shift)) >> 1);
    }
    return static_cast<Value>(settled(result));
  }

 private:
  static_assert(sizeof(Value) == 1, "kLift must leave the output as it is");
  static constexpr int32_t kLift = 256;

  MIDGE_ALWAYS_INLINE int32_t clamped(int32_t result) const {
    if (MIDGE_RARELY(result > max_)) result = settled(max_);
    if (MIDGE_RARELY(result < min_)) result = settled(min_);
    return result;
  }

  uint32_t rounding_;  // The last half and the zero point, in halves.
  int32_t min_;
  int32_t max_;
  bool rectifies_;  // Whether every negative sum gives min_, as under a ReLU.
};

// Finishes `count` channels of one pixel, from `channel` on. `table` is a MultiplierTable.
template <class Finish, class Value, class Sum>
MIDGE_NOINLINE void finish_channels(const ConvParams<Value>& p, [[maybe_unused]] const void* table,
                                    const Sum* sums, int32_t channel, int32_t count, Value* pixel) {
  const Finish finisher(p);
  Value* output = pixel + channel;
  Value* const end = output + count;
  if constexpr (kIsFloat<Sum>) {
    for (; output != end; ++output) *output = finisher(*sums++, {});
  } else if (p.per_channel) {
    const MultiplierTable multipliers(table, p.out_channels);
    const int32_t* mantissa = multipliers.mantissas() + channel;
    const int8_t* shift = multipliers.shifts() + channel;
    for (; output != end; ++output)
      *output = finisher(*sums++, Finish::scale({*mantissa++, *shift++}));
  } else {
    const auto scale = Finish::scale(MultiplierTable(table, 1)[0]);
    for (; output != end; ++output) *output = finisher(*sums++, scale);
  }
}

}  // namespace midge::drivers
