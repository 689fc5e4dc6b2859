#pragma once

#include <stdint.h>

#include "midge/model/flatbuffer.h"

namespace midge {

// A custom operator's options, where they are a FlexBuffer map of numbers, as converters write
// them. An option that is missing, damaged or not a number gives the fallback.
class CustomOptions {
 public:
  explicit CustomOptions(Vector<uint8_t> bytes);

  // A boolean counts as 0 or 1. Values saturate.
  int32_t integer(const char* key, int32_t fallback = 0) const;
  float real(const char* key, float fallback = 0) const;

 private:
  struct Number {
    bool found;
    bool is_real;
    int64_t integer;
    float real;
  };

  Number find(const char* key) const;
  Number value_at(int64_t index) const;
  bool equals(int64_t position, const char* key) const;
  uint64_t read(int64_t position, int width) const;
  int64_t follow(int64_t position, int width) const;

  Vector<uint8_t> bytes_;
  int64_t values_ = 0;
  int64_t keys_ = 0;
  int64_t count_ = 0;
  int value_width_ = 1;
  int key_width_ = 1;
};

}  // namespace midge
