// The tables of the operators that take a Fourier transform.
#pragma once

#include <stdint.h>

#include "midge/kernels/signal/fft.h"
#include "midge/loader/node.h"

namespace midge {

template <class T>
Memory real_twiddles(Node& node, int32_t length, fft::Direction direction) {
  return node.table<T>(fft::real_twiddle_count(length),
                       [=](T* table) { fft::fill_real_twiddles(length, direction, table); });
}

inline Memory complex_twiddles(Node& node, int32_t length, fft::Direction direction) {
  return node.table<float>(fft::complex_twiddle_count(length), [=](float* table) {
    fft::fill_complex_twiddles(length, direction, table);
  });
}

}  // namespace midge
