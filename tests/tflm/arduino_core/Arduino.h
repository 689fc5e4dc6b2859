// As much of an Arduino core as the library and its example use, and the macros of one that could
// clash with a header.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(readability-identifier-naming)
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) static_cast<long>((x) + 0.5)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define bit(n) (1UL << (n))
#define word(...) makeWord(__VA_ARGS__)
#define DEFAULT 1
#define INPUT 0
#define OUTPUT 1

struct StandardOutput {
  explicit operator bool() const { return true; }
  void begin(long /*baud*/) const {}
  void print(const char* text) const { printf("%s", text); }
  void println(int number) const { printf("%d\n", number); }
};
constexpr StandardOutput Serial = {};
// NOLINTEND(readability-identifier-naming)

inline void delay(unsigned long /*milliseconds*/) {}
inline unsigned long micros() { return 0; }
