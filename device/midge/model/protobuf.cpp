// A field starts with a varint, whose lowest three bits say what follows and whose others are the
// field's number. A varint has seven bits in each byte, lowest first, and the eighth bit is set in
// all but its last byte.
#include "midge/model/protobuf.h"

namespace midge {
namespace {

enum WireType { kVarint = 0, kEightBytes = 1, kDelimited = 2, kFourBytes = 5 };

}  // namespace

bool ProtoReader::next() {
  uint64_t tag = 0;
  if (position_ == message_.size() || !read_varint(tag)) return false;
  if (tag > UINT32_MAX || tag >> 3 == 0) return fail();
  const auto type = static_cast<int>(tag & 7);
  number_ = static_cast<uint32_t>(tag) >> 3;
  is_delimited_ = type == kDelimited;
  bytes_ = {};
  bits_ = 0;
  if (type == kVarint) return read_varint(bits_);
  if (is_delimited_) {
    uint64_t size = 0;
    return read_varint(size) && read_bytes(size, bytes_);
  }
  // The other types are the long-deprecated groups, which TensorFlow's messages do not have.
  if (type != kFourBytes && type != kEightBytes) return fail();
  Vector<uint8_t> fixed;
  if (!read_bytes(type == kFourBytes ? 4 : 8, fixed)) return false;
  for (int32_t i = fixed.size() - 1; i >= 0; --i) bits_ = bits_ << 8 | fixed[i];
  return true;
}

bool ProtoReader::read_varint(uint64_t& value) {
  value = 0;
  for (int shift = 0; shift < 64 && position_ < message_.size(); shift += 7) {
    const uint8_t byte = message_[position_++];
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return true;
  }
  return fail();
}

bool ProtoReader::read_bytes(uint64_t count, Vector<uint8_t>& bytes) {
  if (count > static_cast<uint32_t>(message_.size() - position_)) return fail();
  bytes = {message_.data() + position_, static_cast<uint32_t>(count)};
  position_ += bytes.size();
  return true;
}

bool ProtoReader::fail() {
  damaged_ = true;
  position_ = message_.size();
  return false;
}

}  // namespace midge
