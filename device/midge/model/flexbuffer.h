// Reads the numbers and strings of a FlexBuffer, in place and without leaving its bytes.
#pragma once

#include <stdint.h>

#include "midge/model/flatbuffer.h"

namespace midge {

// One value. A boolean is an unsigned 0 or 1.
struct FlexNumber {
  enum Kind : uint8_t { kNone, kSigned, kUnsigned, kFloat, kDouble };

  Kind kind = kNone;  // Also for a value that is missing or is no number.
  uint64_t bits = 0;  // A signed integer is extended to all of them.

  bool is_real() const { return kind >= kFloat; }

  // Real is float or double. Firmware that asks for floats links no arithmetic of doubles.
  template <class Real>
  Real as() const {
    if (kind == kFloat) return load_unaligned<float>(&bits);
    if (kind == kDouble) return static_cast<Real>(load_unaligned<double>(&bits));
    return kind == kSigned ? static_cast<Real>(static_cast<int64_t>(bits))
                           : static_cast<Real>(bits);
  }
};

// The values of a FlexBuffer whose root is a map or a vector. Any other has none.
class FlexValues {
 public:
  explicit FlexValues(Vector<uint8_t> bytes);

  int32_t size() const { return count_; }
  // A map's values are in the order of their sorted keys.
  FlexNumber at(int64_t index) const;
  FlexNumber find(const char* key) const;
  // Empty for a value that is missing, damaged or no string.
  Vector<uint8_t> string_at(int32_t index) const;

 private:
  bool equals(int64_t position, const char* key) const;
  uint64_t read(int64_t position, int width) const;
  int64_t follow(int64_t position, int width) const;

  Vector<uint8_t> bytes_;
  int64_t values_ = 0;
  int32_t count_ = 0;
  int width_ = 1;  // Of each value.
  bool is_map_ = false;
};

// A custom operator's options, where they are a FlexBuffer map of numbers, as converters write
// them. An option that is missing, damaged or not a number gives the fallback.
class CustomOptions {
 public:
  explicit CustomOptions(Vector<uint8_t> bytes) : values_(bytes) {}

  // A boolean counts as 0 or 1. Values saturate.
  int32_t integer(const char* key, int32_t fallback = 0) const;
  float real(const char* key, float fallback = 0) const;

 private:
  FlexValues values_;
};

}  // namespace midge
