// The attributes of a Flex operator, which is one of TensorFlow's own in a .tflite file. It is a
// custom operator whose name is "Flex" and TensorFlow's name for it, such as "FlexErf".
#pragma once

#include <stdint.h>

#include "midge/model/flatbuffer.h"
#include "midge/types/span.h"
#include "midge/types/type.h"

namespace midge {

// A converter may leave out an attribute that has its default value, so the caller gives that. It
// is also the answer for an attribute of another kind than was asked for.
class FlexAttributes {
 public:
  explicit FlexAttributes(Vector<uint8_t> custom_options);

  // If so, no answer below can be trusted, although none reads outside the options.
  bool is_damaged() const { return damaged_; }

  int32_t integer(const char* name, int32_t fallback = 0) const;  // It saturates.
  bool flag(const char* name, bool fallback = false) const;
  // kUnknown if it is missing, or is one that a .tflite tensor cannot have.
  Type type(const char* name) const;
  // Whether a string attribute is `text`. A missing one counts as `fallback`.
  bool text_is(const char* name, const char* text, const char* fallback = "") const;
  // Gives the length of a list of integers, and writes as many of them as fit. They saturate.
  int32_t integers(const char* name, Span<int32_t> values) const;

 private:
  // The AttrValue message of an attribute, which is empty if there is none.
  Vector<uint8_t> find(const char* name) const;

  Vector<uint8_t> node_;
  bool damaged_;
};

}  // namespace midge
