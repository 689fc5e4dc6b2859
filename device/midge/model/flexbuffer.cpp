// The buffer ends with its root: an offset, a type byte and the offset's width. A map is
//
//   offset of the keys | their width | count | values... | a type byte for each
//
// with its own offset pointing at the values. All offsets count backwards.
#include "midge/model/flexbuffer.h"

#include "midge/base/numeric.h"

namespace midge {
namespace {

// The upper six bits of a type byte. The lower two give the width of what it points to.
enum Kind {
  kInt = 1,
  kUint = 2,
  kFloat = 3,
  kIndirectInt = 6,
  kIndirectFloat = 8,
  kMap = 9,
  kBool = 26
};

int width_in(uint64_t type) { return 1 << (type & 3); }
bool is_width(uint64_t width) { return width == 1 || width == 2 || width == 4 || width == 8; }

}  // namespace

CustomOptions::CustomOptions(Vector<uint8_t> bytes) : bytes_(bytes) {
  const int root_width = bytes[bytes.size() - 1];
  const uint8_t root_type = bytes[bytes.size() - 2];
  if (!is_width(root_width) || root_type >> 2 != kMap) return;
  value_width_ = width_in(root_type);
  values_ = follow(bytes.size() - 2 - root_width, root_width);
  keys_ = follow(values_ - int64_t{3} * value_width_, value_width_);
  const uint64_t key_width = read(values_ - int64_t{2} * value_width_, value_width_);
  const uint64_t count = read(values_ - value_width_, value_width_);
  if (!is_width(key_width) || count > static_cast<uint64_t>(bytes.size())) return;
  key_width_ = static_cast<int>(key_width);
  count_ = static_cast<int64_t>(count);
}

uint64_t CustomOptions::read(int64_t position, int width) const {
  uint64_t value = 0;
  if (position >= 0 && position + width <= bytes_.size())
    memcpy(&value, bytes_.data() + position, width);
  return value;
}

int64_t CustomOptions::follow(int64_t position, int width) const {
  return position - static_cast<int64_t>(lesser<uint64_t>(read(position, width), INT32_MAX));
}

bool CustomOptions::equals(int64_t position, const char* key) const {
  const auto size = static_cast<int64_t>(strlen(key)) + 1;
  return position >= 0 && position + size <= bytes_.size() &&
         memcmp(bytes_.data() + position, key, size) == 0;
}

CustomOptions::Number CustomOptions::find(const char* key) const {
  for (int64_t i = 0; i < count_; ++i) {
    if (equals(follow(keys_ + i * key_width_, key_width_), key)) return value_at(i);
  }
  return {};
}

CustomOptions::Number CustomOptions::value_at(int64_t index) const {
  const uint64_t type = read(values_ + count_ * value_width_ + index, 1);
  uint64_t kind = type >> 2;
  int64_t position = values_ + index * value_width_;
  int width = value_width_;
  if (kind >= kIndirectInt && kind <= kIndirectFloat) {
    position = follow(position, width);
    width = width_in(type);
    kind -= kIndirectInt - kInt;
  }
  const uint64_t bits = read(position, width);
  if (kind == kFloat && width == sizeof(float))
    return {true, true, 0, load_unaligned<float>(&bits)};
  if (kind == kFloat) return {true, true, 0, static_cast<float>(load_unaligned<double>(&bits))};
  if (kind == kUint || kind == kBool)
    return {true, false, static_cast<int64_t>(lesser<uint64_t>(bits, INT64_MAX)), 0};
  const int unused = 64 - 8 * width;
  return {kind == kInt, false, static_cast<int64_t>(bits << unused) >> unused, 0};
}

int32_t CustomOptions::integer(const char* key, int32_t fallback) const {
  const Number number = find(key);
  if (!number.found) return fallback;
  return number.is_real ? truncate_saturating<int32_t>(number.real)
                        : saturate<int32_t>(number.integer);
}

float CustomOptions::real(const char* key, float fallback) const {
  const Number number = find(key);
  if (!number.found) return fallback;
  return number.is_real ? number.real : static_cast<float>(number.integer);
}

}  // namespace midge
