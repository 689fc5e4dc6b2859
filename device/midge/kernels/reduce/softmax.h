// SOFTMAX and LOG_SOFTMAX over each row of a matrix, for floats and 8-bit inputs.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/core/work.h"
#include "midge/kernels/math/fixed_point.h"
#include "midge/kernels/math/multiplier.h"
#include "midge/kernels/math/real.h"

namespace midge {

template <class T>
T largest_of(const T* values, int32_t count) {
  T largest = lowest<T>();
  for (int32_t i = 0; i < count; ++i) largest = greater(largest, values[i]);
  return largest;
}

struct SoftmaxFloat {
  struct Params {
    int32_t rows;
    int32_t depth;
    float beta;
    MIDGE_FIELDS(rows, depth, beta)
  };

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }
  static Work work(const Params& p) { return Work::of_rows(p.rows, p.depth); }

  static void run(const Params& p, const float* input, float* output) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.depth, output += p.depth) {
      const float largest = largest_of(input, p.depth);
      float sum = 0;
      for (int32_t i = 0; i < p.depth; ++i) {
        output[i] = real::exp((input[i] - largest) * p.beta);
        sum += output[i];
      }
      for (int32_t i = 0; i < p.depth; ++i) output[i] /= sum;
    }
  }
};

struct LogSoftmaxFloat {
  using Params = RowParams;

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }
  static Work work(const Params& p) { return Work::of_rows(p.rows, p.depth); }

  static void run(const Params& p, const float* input, float* output) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.depth, output += p.depth) {
      const float largest = largest_of(input, p.depth);
      float sum = 0;
      for (int32_t i = 0; i < p.depth; ++i) sum += real::exp(input[i] - largest);
      const float log_of_sum = real::log(sum);
      for (int32_t i = 0; i < p.depth; ++i) output[i] = input[i] - largest - log_of_sum;
    }
  }
};

// The exponential of an 8-bit value that lies `gap` steps below the largest of its row.
struct GapExponential {
  static constexpr int kSumIntegerBits = 12;

  Multiplier to_q5;  // beta * scale * 2^26.
  int32_t widest;    // Any wider gap would leave Q5, and its exponential counts as 0.
  MIDGE_FIELDS(to_q5, widest)

  // In Q0.
  MIDGE_NOINLINE int32_t operator()(int32_t gap) const {
    return gap <= widest ? exp_of_negative<5>(rescale(-gap, to_q5)) : 0;
  }
  // The same in Q12, to be summed.
  static constexpr uint32_t term(uint32_t exponential) {
    return (exponential + (1U << (kSumIntegerBits - 1))) >> kSumIntegerBits;
  }
  template <class T>
  uint64_t sum(T largest, const T* row, int32_t depth) const {
    uint64_t sum = 0;
    for (int32_t i = 0; i < depth; ++i) sum += term((*this)(largest - row[i]));
    return sum;
  }
};

// The output, of type T or int16, has a range that stands for [0, 1). `depth` is at least 1.
//
// `scratch` is null, or has room for a variant to keep the exponentials of all 256 gaps, which pays
// once there are many more elements than that.
template <class T>
struct Softmax8 {
  static constexpr int32_t kGaps = 256;

  struct Params {
    int32_t rows;
    int32_t depth;
    GapExponential exponential;
    bool to_int16;
    MIDGE_FIELDS(rows, depth, exponential, to_int16)
  };

  static int32_t output_lead(const Params& p, int /*operand*/) {
    return p.to_int16 ? kNoOverlap : 0;
  }
  static Work work(const Params& p) { return Work::of_rows(p.rows, p.depth); }

  static Division division(const Params& p) {
    return {p.rows, p.rows * (64 + int64_t{16} * p.depth), 1, kGaps * sizeof(int32_t)};
  }
  template <class Kernel>
  static void run_part(const Params& p, Part rows, const T* input, void* output, int32_t* scratch) {
    const int32_t first = rows.first * p.depth;
    Kernel::run({rows.count, p.depth, p.exponential, p.to_int16}, input + first,
                static_cast<uint8_t*>(output) + first * (p.to_int16 ? 2 : 1), scratch);
  }

  static void run(const Params& p, const T* input, void* output, int32_t* /*scratch*/) {
    const GapExponential& exponential = p.exponential;
    for (int32_t first = 0; first < p.rows * p.depth; first += p.depth) {
      const T largest = largest_of(input + first, p.depth);
      const Reciprocal share =
          share_of(exponential.sum(largest, input + first, p.depth), p.to_int16 ? 16 : 8);
      for (int32_t i = first; i < first + p.depth; ++i) {
        const int32_t steps =
            rescale(exponential(largest - input[i]), {share.mantissa, -share.exponent});
        if (p.to_int16) {
          static_cast<int16_t*>(output)[i] = saturate<int16_t>(steps + INT16_MIN);
        } else {
          static_cast<T*>(output)[i] = saturate<T>(steps + lowest<T>());
        }
      }
    }
  }

  // What turns an exponential into steps of the output. TFLM stops, or overflows, on the large sums
  // of long and even rows.
  MIDGE_NOINLINE static Reciprocal share_of(uint64_t sum, int32_t output_bits) {
    int32_t bits = GapExponential::kSumIntegerBits - output_bits;
    for (; sum > UINT32_MAX; sum /= 2) ++bits;
    Reciprocal share = reciprocal(static_cast<uint32_t>(sum));
    share.exponent += bits;
    return share.exponent <= 31 ? share : Reciprocal{0, 31};
  }
};

// The output's highest value stands for 0, and each step for 1/16. `depth` is at least 1.
template <class T>
struct LogSoftmax8 {
  struct Params {
    int32_t rows;
    int32_t depth;
    GapExponential exponential;
    MIDGE_FIELDS(rows, depth, exponential)
  };

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }
  static Work work(const Params& p) { return Work::of_rows(p.rows, p.depth); }

  static void run(const Params& p, const T* input, T* output) {
    const GapExponential exponential = p.exponential;
    const int32_t depth = p.depth;
    for (int32_t row = 0; row < p.rows; ++row, input += depth, output += depth) {
      const T largest = largest_of(input, depth);
      uint64_t sum = exponential.sum(largest, input, depth);
      int32_t integer_bits = GapExponential::kSumIntegerBits;
      for (; sum > INT32_MAX; sum /= 2) ++integer_bits;
      const int32_t log_of_sum = logarithm(static_cast<int32_t>(sum), integer_bits);

      for (int32_t i = 0; i < depth; ++i) {
        const int32_t gap = largest - input[i];
        const int32_t exponent =
            gap <= exponential.widest ? rescale(-gap, exponential.to_q5) : INT32_MIN;
        const auto result = saturate<int32_t>(int64_t{exponent} - log_of_sum);
        output[i] = saturate<T>(shift_right_rounding(result, 22) + highest<T>());
      }
    }
  }
};

MIDGE_HEADER_OF(SoftmaxFloat, LogSoftmaxFloat, Softmax8, LogSoftmax8)

}  // namespace midge
