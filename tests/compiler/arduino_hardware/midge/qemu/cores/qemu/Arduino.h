// As much of an Arduino core as the generated example uses. It prints through semihosting.
#pragma once

#include <stdint.h>
#include <stdio.h>

struct StandardOutput {
  explicit operator bool() const { return true; }
  void begin(long /*baud*/) const {}
  void print(const char* text) const { printf("%s", text); }
  void print(int number) const { printf("%d", number); }
  void print(unsigned long number) const { printf("%lu", number); }
  template <class T>
  void println(T value) const {
    print(value);
    print("\n");
  }
};
constexpr StandardOutput Serial = {};  // NOLINT(readability-identifier-naming)

inline void delay(unsigned long /*milliseconds*/) {}
unsigned long micros();

void setup();
void loop();
