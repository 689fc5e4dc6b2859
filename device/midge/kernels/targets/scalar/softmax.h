// The passes of drivers/softmax.h in plain C++.
#pragma once

#include <stdint.h>

#include "midge/kernels/drivers/softmax.h"

namespace midge::scalar {

struct SoftmaxPasses {
  static constexpr Isa kIsa = Isa::kScalar;

  template <class T>
  static int32_t largest(const T* row, int32_t count) {
    int32_t largest = *row;
    const T* const end = row + count;
    do {
      largest = greater<int32_t>(largest, *row);
    } while (++row != end);
    return largest;
  }

  template <class T>
  static uint32_t sum(const int32_t* table, int32_t largest, const T* row, int32_t count) {
    uint32_t sum = 0;
    const T* const end = row + count;
    do {
      sum += GapExponential::term(table[largest - *row]);
    } while (++row != end);
    return sum;
  }

  template <class T>
  static void share_out(const int32_t* table, int32_t largest, Reciprocal share, const T* row,
                        int32_t count, T* output) {
    const T* const end = row + count;
    do {
      *output++ = drivers::from_steps<T>(drivers::steps_of(table[largest - *row], share));
    } while (++row != end);
  }
};

template <class T>
using Softmax = drivers::Softmax<T, SoftmaxPasses>;

MIDGE_HEADER_OF(SoftmaxPasses)

}  // namespace midge::scalar
