#pragma once

#include <stdint.h>

namespace board {

// A number as text. Decimal would link a division routine, and so hide it from a model's flash.
class Hex {
 public:
  explicit Hex(uint64_t value) : start_(sizeof text_ - 1) {
    text_[start_] = '\0';
    do {
      text_[--start_] = "0123456789abcdef"[value & 15];
      value >>= 4;
    } while (value != 0);
    text_[--start_] = 'x';
    text_[--start_] = '0';
  }

  const char* text() const { return text_ + start_; }

 private:
  char text_[19];
  unsigned start_;
};

}  // namespace board
