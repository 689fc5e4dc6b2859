// Reads a protocol buffer in place, without leaving its bytes.
#pragma once

#include <stdint.h>

#include "midge/model/flatbuffer.h"

namespace midge {

// Walks a message's fields, in the order in which they were written:
//
//   for (ProtoReader field(message); field.next();) use(field.number(), field.bits());
class ProtoReader {
 public:
  explicit ProtoReader(Vector<uint8_t> message) : message_(message) {}

  // False at the end, or where the message is damaged.
  bool next();
  // The same for the contents of a packed field, which are varints without tags.
  bool next_packed() { return position_ < message_.size() && read_varint(bits_); }
  bool is_damaged() const { return damaged_; }

  uint32_t number() const { return number_; }
  // Whether the field is a string, a message or a packed list, which bytes() gives. Any other is a
  // number, of which bits() gives up to 64. The one that does not apply is empty or 0.
  bool is_delimited() const { return is_delimited_; }
  Vector<uint8_t> bytes() const { return bytes_; }
  uint64_t bits() const { return bits_; }

 private:
  bool read_varint(uint64_t& value);
  bool read_bytes(uint64_t count, Vector<uint8_t>& bytes);
  bool fail();

  Vector<uint8_t> message_;
  Vector<uint8_t> bytes_;
  uint64_t bits_ = 0;
  int32_t position_ = 0;
  uint32_t number_ = 0;
  bool is_delimited_ = false;
  bool damaged_ = false;
};

}  // namespace midge
