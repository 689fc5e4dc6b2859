// What a packed kernel works out about one output channel from its constants.
#pragma once

#include <stdint.h>

#include "midge/kernels/arm_dsp/requantize.h"

namespace midge::arm_dsp {

// The first value of an accumulator, and the operands of the `finish` macro.
struct Finish {
  int32_t bias;
  int32_t mantissa;
  int32_t addend;
  uint8_t shift;
};

class PackedChannel {
 public:
  struct Weights {
    int32_t first;
    int32_t step;
  };

  // The kernel holds the channel's sum shifted left by `sum_shift`, which is 0 or 8.
  PackedChannel(const Int8Params& p, const Int8Constants& constants, int32_t channel,
                Weights weights, int32_t sum_shift)
      : constants_(constants),
        weights_(weights),
        by_(constants.multiplier(p.per_channel ? channel : 0)),
        bias_(constants.bias(channel)),
        output_zero_(p.output_zero),
        sum_shift_(sum_shift) {
    int64_t least = bias_;
    int64_t most = bias_;
    for (int32_t k = 0; k < p.depth(); ++k) {
      const int32_t from_lowest = weight(k) * (INT8_MIN - p.input_zero);
      const int32_t from_highest = weight(k) * (INT8_MAX - p.input_zero);
      least += lesser(from_lowest, from_highest);
      most += greater(from_lowest, from_highest);
    }
    reach_ = greater(-least, most);

    // Training leaves dead channels with extreme biases and shifts. They get tame ones, which give
    // the same output, so that they do not keep the whole layer from being packed.
    if (fits() || !p.per_channel || by_.shift > 0 || reach_ > INT32_MAX) return;
    const auto output = [&](int64_t sum) {
      return p.clamp(wrapping_add<int32_t>(rescale(static_cast<int32_t>(sum), by_), output_zero_));
    };
    if (output(least) != output(most)) return;
    dead_ = true;
    bias_ = 4 * (output(least) - output_zero_);
    by_ = {1 << 30, -1};
    reach_ = 0;
  }

  int32_t weight(int32_t k) const {
    return dead_ ? 0 : constants_.weight(weights_.first + k * weights_.step);
  }

  // Whether no input can make the sum, or anything that finish() adds to it, overflow.
  bool fits() const {
    return by_.shift < 0 && sum_shift_ - by_.shift <= 23 &&
           reach_ < 1 << (sum_shift_ > 0 ? 23 : 30);
  }

  // requantize.h derives these. Only kMerged takes a shifted sum; it makes 256R a multiple of 2^32.
  Finish finish(Rounding rounding) const {
    if (rounding != Rounding::kMerged) {
      return {bias_, doubled_mantissa(by_), output_addend(output_zero_), first_shift(by_)};
    }
    const int32_t s = -by_.shift;
    const auto shift = static_cast<uint8_t>(s - 1 + sum_shift_);
    const int64_t r = (1 << 30) + (int64_t{1} << (30 + s)) * output_addend(output_zero_);
    if (sum_shift_ > 0) return {bias_, by_.mantissa, static_cast<int32_t>(r >> 24), shift};
    int64_t d = (1 << 30) / (by_.mantissa & -by_.mantissa);
    if (static_cast<uint32_t>(r - d * by_.mantissa) != 0) d = -d;
    return {static_cast<int32_t>(bias_ + d), by_.mantissa,
            static_cast<int32_t>((r - d * by_.mantissa) >> 32), shift};
  }

 private:
  const Int8Constants& constants_;
  Weights weights_;
  Multiplier by_;
  int32_t bias_;
  int32_t output_zero_;
  int32_t sum_shift_;
  int64_t reach_ = 0;  // The greatest magnitude of the sum.
  bool dead_ = false;
};

}  // namespace midge::arm_dsp
