// Writes an operator's options as the C struct that a TFLM kernel or a delegate plugin reads.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/model/flatbuffer.h"
#include "midge/model/option_tables.h"

namespace midge {

class OptionStructWriter {
 public:
  // The reader's own number for a tensor type.
  using TypeNumber = int (*)(Type type);

  // `data` has room for the struct, and is filled with zeros.
  OptionStructWriter(Table options, TypeNumber type_number, void* data)
      : options_(options), type_number_(type_number), data_(static_cast<uint8_t*>(data)) {}

  // Adds the members that one OptionField becomes. Call it for each, in their order.
  void add(OptionKind kind, int number, uint8_t fallback);

 private:
  // As a C compiler lays members out: each is aligned to its size.
  template <class T>
  void append(T value);

  Table options_;
  TypeNumber type_number_;
  uint8_t* data_;
  size_t used_ = 0;
};

}  // namespace midge
