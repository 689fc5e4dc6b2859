// What a packed kernel works out about one output channel from its constants.
#pragma once

#include <stdint.h>

#include "midge/kernels/targets/arm_dsp/requantize.h"

namespace midge::arm_dsp {

constexpr Rounding packed_rounding(const Int8Params& p) {
  return p.is_rectified() ? Rounding::kMerged : Rounding::kSigned;
}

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

  int8_t weight(int32_t k) const {
    return dead_ ? int8_t{0} : constants_.weight(weights_.first + k * weights_.step);
  }

  // Whether no input can make the sum, or anything that finish() adds to it, overflow.
  bool fits() const {
    return can_merge(by_, sum_shift_) && reach_ < 1 << (sum_shift_ > 0 ? 23 : 30);
  }

  Finish finish(Rounding rounding) const {
    return finish_for(rounding, by_, output_zero_, bias_, sum_shift_);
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
