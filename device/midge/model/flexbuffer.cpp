// The buffer ends with its root: an offset, a type byte and the offset's width. A map is
//
//   offset of the keys | their width | count | values... | a type byte for each
//
// with its own offset pointing at the values. A vector is the same from the count on. All offsets
// count backwards.
#include "midge/model/flexbuffer.h"

#include "midge/base/numeric.h"

namespace midge {
namespace {

// The upper six bits of a type byte. The lower two give the width of what it points to.
enum Kind {
  kInt = 1,
  kUint = 2,
  kFloat = 3,
  kString = 5,
  kIndirectInt = 6,
  kIndirectFloat = 8,
  kMap = 9,
  kVector = 10,
  kBool = 26
};

int width_in(uint64_t type) { return 1 << (type & 3); }
bool is_width(uint64_t width) { return width == 1 || width == 2 || width == 4 || width == 8; }

}  // namespace

FlexValues::FlexValues(Vector<uint8_t> bytes) : bytes_(bytes) {
  const int root_width = bytes[bytes.size() - 1];
  const uint8_t root_type = bytes[bytes.size() - 2];
  is_map_ = root_type >> 2 == kMap;
  if (!is_width(root_width) || !(is_map_ || root_type >> 2 == kVector)) return;
  const int64_t root = bytes.size() - 2 - root_width;
  width_ = width_in(root_type);
  values_ = follow(root, root_width);
  // The values and their type bytes lie before the root.
  const uint64_t count = read(values_ - width_, width_);
  if (count <= static_cast<uint32_t>(root - values_) / (width_ + 1U)) {
    count_ = static_cast<int32_t>(count);
  }
}

uint64_t FlexValues::read(int64_t position, int width) const {
  uint64_t value = 0;
  if (position >= 0 && position + width <= bytes_.size())
    memcpy(&value, bytes_.data() + position, width);
  return value;
}

int64_t FlexValues::follow(int64_t position, int width) const {
  return position - static_cast<int64_t>(lesser<uint64_t>(read(position, width), INT32_MAX));
}

bool FlexValues::equals(int64_t position, const char* key) const {
  const auto size = static_cast<int64_t>(strlen(key)) + 1;
  return position >= 0 && position + size <= bytes_.size() &&
         memcmp(bytes_.data() + position, key, size) == 0;
}

FlexNumber FlexValues::find(const char* key) const {
  const int64_t keys = follow(values_ - int64_t{3} * width_, width_);
  const uint64_t stored_width = read(values_ - int64_t{2} * width_, width_);
  if (!is_map_ || !is_width(stored_width)) return {};
  const auto key_width = static_cast<int>(stored_width);
  for (int64_t i = 0; i < count_; ++i) {
    if (equals(follow(keys + i * key_width, key_width), key)) return at(i);
  }
  return {};
}

FlexNumber FlexValues::at(int64_t index) const {
  if (index < 0 || index >= count_) return {};
  const uint64_t type = read(values_ + int64_t{count_} * width_ + index, 1);
  uint64_t kind = type >> 2;
  int64_t position = values_ + index * width_;
  int width = width_;
  if (kind >= kIndirectInt && kind <= kIndirectFloat) {
    position = follow(position, width);
    width = width_in(type);
    kind -= kIndirectInt - kInt;
  }
  const uint64_t bits = read(position, width);
  if (kind == kFloat)
    return {width == sizeof(float) ? FlexNumber::kFloat : FlexNumber::kDouble, bits};
  if (kind == kUint || kind == kBool) return {FlexNumber::kUnsigned, bits};
  if (kind != kInt) return {};
  const int unused = 64 - 8 * width;
  return {FlexNumber::kSigned,
          static_cast<uint64_t>(static_cast<int64_t>(bits << unused) >> unused)};
}

Vector<uint8_t> FlexValues::string_at(int32_t index) const {
  if (index < 0 || index >= count_) return {};
  const uint64_t type = read(values_ + int64_t{count_} * width_ + index, 1);
  const int64_t start = follow(values_ + int64_t{index} * width_, width_);
  if (type >> 2 != kString || start < 0 || start > bytes_.size()) return {};
  // Its length lies just before it.
  const uint64_t size = read(start - width_in(type), width_in(type));
  if (size > static_cast<uint64_t>(bytes_.size() - start)) return {};
  return {bytes_.data() + start, static_cast<uint32_t>(size)};
}

int32_t CustomOptions::integer(const char* key, int32_t fallback) const {
  const FlexNumber number = values_.find(key);
  if (number.kind == FlexNumber::kNone) return fallback;
  if (number.is_real()) return truncate_saturating<int32_t>(number.as<float>());
  return number.kind == FlexNumber::kSigned
             ? saturate<int32_t>(static_cast<int64_t>(number.bits))
             : static_cast<int32_t>(lesser<uint64_t>(number.bits, INT32_MAX));
}

float CustomOptions::real(const char* key, float fallback) const {
  const FlexNumber number = values_.find(key);
  return number.kind == FlexNumber::kNone ? fallback : number.as<float>();
}

}  // namespace midge
