#pragma once

#include <stdint.h>

namespace midge {

// A name from a model: any bytes at all.
struct Untrusted {
  const char* text;
};

// Hands pieces of text to a function, with no buffer and no printf.
class TextWriter {
 public:
  TextWriter(void (*write)(void* context, const char* text), void* context)
      : write_(write), context_(context) {}

  TextWriter& operator<<(const char* text) {
    write_(context_, text);
    return *this;
  }

  TextWriter& operator<<(int32_t number) {
    char digits[12] = {};
    char* start = digits + sizeof(digits) - 1;
    const auto bits = static_cast<uint32_t>(number);
    uint32_t rest = number < 0 ? 0 - bits : bits;
    do {
      *--start = static_cast<char>('0' + rest % 10);
      rest /= 10;
    } while (rest != 0);
    if (number < 0) *--start = '-';
    return *this << start;
  }

  // Cuts it short, and keeps control characters from reaching a terminal.
  TextWriter& operator<<(Untrusted name) {
    char shown[64] = {};
    unsigned length = 0;
    for (; name.text[length] != '\0' && length + 1 < sizeof(shown); ++length) {
      const char letter = name.text[length];
      shown[length] = letter >= ' ' && letter <= '~' ? letter : '?';
    }
    return *this << shown << (name.text[length] != '\0' ? "..." : "");
  }

 private:
  void (*write_)(void* context, const char* text);
  void* context_;
};

}  // namespace midge
