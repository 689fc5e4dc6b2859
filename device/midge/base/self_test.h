// What the self-test of generated code does with tensors. The compiler calls the same functions on
// the host, to learn what the chip should find.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/half.h"
#include "midge/base/numeric.h"

namespace midge::self_test {

// A float16, which the C API gives as its bits.
struct Half {
  uint16_t bits;
};

// Draws whole numbers from `least` to `most`, which are less than 2^16 apart. A float is that
// number of 1024ths, which every type holds exactly.
template <class T>
void fill(void* tensor, size_t bytes, int32_t least, int32_t most, uint32_t& seed) {
  for (size_t i = 0; i < bytes / sizeof(T); ++i) {
    seed = seed * 1664525 + 1013904223;
    const int32_t value = least + static_cast<int32_t>((seed >> 16) * (most - least + 1) >> 16);
    T& element = static_cast<T*>(tensor)[i];
    if constexpr (kIsSame<T, Half>) {
      element.bits = float_to_half(static_cast<float>(value) / 1024);
    } else if constexpr (kIsSame<T, float> || kIsSame<T, double>) {
      element = static_cast<T>(value) / 1024;
    } else {
      element = static_cast<T>(value);
    }
  }
}

// FNV-1a, for an output that must be exact.
inline uint32_t hash(const void* tensor, size_t bytes) {
  uint32_t result = 2166136261;
  for (size_t i = 0; i < bytes; ++i) {
    result = (result ^ static_cast<const uint8_t*>(tensor)[i]) * 16777619;
  }
  return result;
}

template <class T>
double value_at(const void* tensor, size_t index) {
  const T element = static_cast<const T*>(tensor)[index];
  if constexpr (kIsSame<T, Half>) {
    return half_to_float(element.bits);
  } else {
    return static_cast<double>(element);
  }
}

// Whether it is a number, and small enough to add up.
inline bool is_ordinary(double value) { return value > -1e100 && value < 1e100; }

// How to compare an output that float arithmetic has led to. Each `run` of its values is added up,
// so that a large output needs no more constants than a small one.
struct Likeness {
  size_t count;
  size_t run;
  double stand_in;  // For a value that is not ordinary.
  double tolerance;
};

template <class T>
double sum_of_run(const void* tensor, const Likeness& likeness, size_t first) {
  double sum = 0;
  for (size_t i = first; i < lesser(first + likeness.run, likeness.count); ++i) {
    const double value = value_at<T>(tensor, i);
    sum += is_ordinary(value) ? value : likeness.stand_in;
  }
  return sum;
}

template <class T>
bool is_near(const void* tensor, const Likeness& likeness, const double* sums) {
  for (size_t first = 0; first < likeness.count; first += likeness.run) {
    const double error = sum_of_run<T>(tensor, likeness, first) - *sums++;
    if (error > likeness.tolerance || error < -likeness.tolerance) return false;
  }
  return true;
}

}  // namespace midge::self_test
