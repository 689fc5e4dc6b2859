// Turns a convolution's sums into outputs. Each kernel keeps a copy in registers: a store of a
// byte may alias anything, so the compiler would read Params again after each output.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv_contract.h"

namespace midge::scalar {

template <class Types>
class OutputStage {
 public:
  using Value = typename Types::Value;
  using Sum = typename Types::Sum;

  explicit OutputStage(const ConvParams<Value>& p) : zero_(p.output_zero), clamp_(p.clamp) {}

  MIDGE_ALWAYS_INLINE Value operator()(Sum sum, Multiplier by) const {
    if constexpr (kIsFloat<Sum>) {
      return clamp_(sum);
    } else if constexpr (sizeof(Sum) == sizeof(int64_t)) {
      return clamp_(wrapping_add(rescale(sum, by), zero_));
    } else {
      if (sum < 0) {
        // Under a ReLU, about half the outputs end here.
        if (clamp_.min >= zero_) return static_cast<Value>(clamp_.min);
      } else if (by.shift < 0) {
        return clamp_(shrink(sum, by) + zero_);
      }
      return clamp_(rescale(sum, by) + zero_);
    }
  }

 private:
  // rescale(), for a sum and a shift s = -by.shift that are positive. The high word of one
  // product gives t = floor(sum * mantissa / 2^30), and the two roundings become
  //
  //   (((t + 1) >> 1) + 2^(s - 1)) >> s  =  (((t + 1) >> s) + 1) >> 1.
  MIDGE_ALWAYS_INLINE static int32_t shrink(uint32_t sum, Multiplier by) {
    const uint32_t mantissa = by.mantissa;
    const auto t = static_cast<uint32_t>((uint64_t{sum * 2} * uint64_t{mantissa * 2}) >> 32);
    return static_cast<int32_t>((((t + 1) >> -by.shift) + 1) >> 1);
  }

  int32_t zero_;
  Clamp<Value> clamp_;
};

}  // namespace midge::scalar
