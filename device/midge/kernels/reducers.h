// The Ops for Reduce.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/multiplier.h"
#include "midge/kernels/reduce.h"
#include "midge/kernels/requantize.h"

namespace midge {

// Of floats or plain integers. An integer mean drops its fraction.
template <class T>
struct Mean {
  using Input = T;
  using Partial = Conditional<kIsFloat<T>, T, int64_t>;
  using Output = T;
  int32_t count;  // At least 1.
  MIDGE_FIELDS(count)

  constexpr Partial start() const { return 0; }
  constexpr Partial add(Partial sum, T value) const { return wrapping_add<Partial>(sum, value); }
  constexpr T finish(Partial sum) const {
    return static_cast<T>(sum / static_cast<Partial>(count));
  }
};

// output(bias + the sum of the stored values). A mean has 1 / count in its multiplier, whose
// mantissa may then be below 2^30. With 8 bits there are at most kMostTerms, so the sum fits.
template <class T>
struct QuantizedSum {
  using Input = T;
  using Partial = Conditional<sizeof(T) == 1, int32_t, int64_t>;
  using Output = T;
  static constexpr int32_t kMostTerms = sizeof(T) == 1 ? INT32_MAX / 255 : INT32_MAX;
  Partial bias;  // -count * the input's zero point.
  Requantize<T> output;
  MIDGE_FIELDS(bias, output)

  constexpr Partial start() const { return bias; }
  constexpr Partial add(Partial sum, T value) const { return sum + value; }
  constexpr T finish(Partial sum) const {
    // TFLM's sums wrap around at 32 bits. These give up their lowest bits instead.
    Requantize<T> scaled = output;
    for (; sum != static_cast<int32_t>(sum); sum /= 2) {
      scaled.multiplier.shift = lesser<int32_t>(scaled.multiplier.shift + 1, 30);
    }
    return scaled(static_cast<int32_t>(sum));
  }
};

}  // namespace midge
