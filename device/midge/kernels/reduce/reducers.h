// The Ops for Reduce.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/math/fixed_point.h"
#include "midge/kernels/math/multiplier.h"
#include "midge/kernels/math/requantize.h"
#include "midge/kernels/reduce/reduce.h"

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

// As TFLM does it: the quotient is cut short, and not normalised again.
inline Multiplier divided(Multiplier factor, int32_t count) {
  const int32_t bits = lesser<int32_t>(31 - leading_zeros(count), 31 + factor.shift);
  return {static_cast<int32_t>((static_cast<uint64_t>(factor.mantissa) << bits) / count),
          factor.shift - bits};
}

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
    return sizeof(T) == 1 ? output(static_cast<int32_t>(sum)) : output.wide(sum);
  }
};

// Of floats, or of plain integers, which wrap around.
template <class T>
struct Sum {
  using Input = T;
  using Partial = T;
  using Output = T;

  constexpr T start() const { return 0; }
  constexpr T add(T sum, T value) const { return wrapping_add(sum, value); }
  constexpr T finish(T sum) const { return sum; }
};

template <class T>
struct Product {
  using Input = T;
  using Partial = T;
  using Output = T;

  constexpr T start() const { return 1; }
  constexpr T add(T product, T value) const { return wrapping_multiply(product, value); }
  constexpr T finish(T product) const { return product; }
};

// Each of n factors meets the multiplier, input scale / output scale^(1/n), once. That keeps the
// running product near the size of the result.
template <class T>
struct QuantizedProduct {
  using Input = T;
  struct Partial {
    int32_t product;
    bool begun;
  };
  using Output = T;
  int32_t zero;
  Requantize<T> output;
  MIDGE_FIELDS(zero, output)

  constexpr Partial start() const { return {1, false}; }
  constexpr Partial add(Partial partial, T value) const {
    const int32_t factor = value - zero;
    return {partial.begun ? scaled(int64_t{partial.product} * factor) : factor, true};
  }
  constexpr T finish(Partial partial) const { return output.store(scaled(partial.product)); }

  // Saturates where LiteRT's product wraps around.
  constexpr int32_t scaled(int64_t value) const {
    const int64_t most =
        (int64_t{INT32_MAX} << 16) >> greater<int32_t>(16 + output.multiplier.shift, 0);
    return rescale(clamp(value, -most, most), output.multiplier);
  }
};

// These two pass over NaNs.
template <class T>
struct Largest {
  using Input = T;
  using Partial = T;
  using Output = T;

  constexpr T start() const { return lowest<T>(); }
  constexpr T add(T best, T value) const { return greater(best, value); }
  constexpr T finish(T best) const { return best; }
};

template <class T>
struct Smallest {
  using Input = T;
  using Partial = T;
  using Output = T;

  constexpr T start() const { return highest<T>(); }
  constexpr T add(T best, T value) const { return lesser(best, value); }
  constexpr T finish(T best) const { return best; }
};

// Any is the Largest of booleans, and all the Smallest.
template <class Extreme>
struct Truth {
  using Input = uint8_t;
  using Partial = uint8_t;
  using Output = uint8_t;

  constexpr uint8_t start() const { return Extreme().start(); }
  constexpr uint8_t add(uint8_t best, uint8_t value) const { return Extreme().add(best, value); }
  constexpr uint8_t finish(uint8_t best) const { return best != 0 ? 1 : 0; }
};

// Where the largest or the smallest value first occurs. As in TFLM, a NaN wins if it is first.
template <class T, class Index>
struct IndexOfExtreme {
  using Input = Conditional<kIsSame<T, bool>, uint8_t, T>;
  struct Partial {
    T best;
    int32_t index;
    int32_t seen;
  };
  using Output = Index;
  bool largest;
  MIDGE_FIELDS(largest)

  constexpr Partial start() const { return {}; }
  constexpr Partial add(Partial partial, Input stored) const {
    const auto value = static_cast<T>(stored);
    const bool wins = partial.seen == 0 || (largest ? value > partial.best : value < partial.best);
    return {wins ? value : partial.best, wins ? partial.seen : partial.index, partial.seen + 1};
  }
  constexpr Index finish(Partial partial) const { return partial.index; }
};

MIDGE_HEADER_OF(Mean, QuantizedSum, Sum, Product, QuantizedProduct, Largest, Smallest, Truth,
                IndexOfExtreme)

}  // namespace midge
