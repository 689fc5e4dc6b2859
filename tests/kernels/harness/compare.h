// Comparing results, and printing what a failure needs.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "midge/base/numeric.h"

namespace midge::test {

// Prints a number, or a struct with MIDGE_FIELDS. A small printf has neither floats nor 64 bits.
struct Printer {
  template <class... Field>
  void operator()(const char* names, const Field&... fields) {
    printf("{");
    (print_field(names, fields), ...);
    printf("}");
  }

  template <class T>
  void print(const T& value) {
    if constexpr (kIsFloat<T>) {
      if (fabs(value) < 2000) {
        printf("%lde-6", static_cast<long>(value * 1e6));
      } else {
        printf(isnan(value) ? "NaN" : value < 0 ? "-huge" : "huge");
      }
    } else if constexpr (__is_empty(T)) {
      printf("{}");
    } else if constexpr (__is_class(T)) {
      value.fields(*this);
    } else {
      printf("%ld", static_cast<long>(value));
    }
  }
  template <class T, size_t kCount>
  void print(const T (&values)[kCount]) {
    for (size_t i = 0; i < kCount; ++i) {
      printf(i == 0 ? "[" : " ");
      print(values[i]);
    }
    printf("]");
  }

 private:
  template <class T>
  void print_field(const char*& names, const T& value) {
    const size_t length = strcspn(names, ",");
    printf("%.*s=", static_cast<int>(length), names);
    names += length + (names[length] == ',' ? 1 : 0);
    print(value);
  }
};

template <class T>
void print_line(const char* label, const T& value) {
  printf("  %s ", label);
  Printer().print(value);
  printf("\n");
}

// For a float sum of terms within ±1, added in any order, with or without fused multiplication.
inline float sum_tolerance(int32_t terms) { return static_cast<float>(terms + 2) / (1 << 21); }

// Integers must be equal, and floats within `tolerance` or both NaN. Prints the first that is not.
template <class T>
bool same_values(const T* expected, const T* found, int32_t count, float tolerance = 0) {
  for (int32_t i = 0; i < count; ++i) {
    if (expected[i] == found[i]) continue;
    if constexpr (kIsFloat<T>) {
      if (fabs(expected[i] - found[i]) <= tolerance) continue;
      if (isnan(expected[i]) && isnan(found[i])) continue;
    }
    print_line("at element", i);
    print_line("expected", expected[i]);
    print_line("found", found[i]);
    return false;
  }
  return true;
}

// Whether `found` is within `tolerance` of what real numbers give.
template <class T>
bool near_real(double real, T found, double tolerance) {
  if (fabs(real - static_cast<double>(found)) <= tolerance) return true;
  print_line("real arithmetic gives", real);
  print_line("found", found);
  return false;
}

inline bool unchanged(const char* name, const void* original, const void* copy, int64_t bytes) {
  if (copy == nullptr || memcmp(original, copy, static_cast<size_t>(bytes)) == 0) return true;
  printf("  the kernel wrote to its %s\n", name);
  return false;
}

}  // namespace midge::test
