#include <string.h>

#include "midge/base/memory.h"
#include "tensorflow/lite/micro/flatbuffer_utils.h"

namespace tflite {
namespace {

// A type byte holds one of these above two bits of width.
enum FlexType { kNull = 0, kInt = 1, kUint = 2, kFloat = 3, kMap = 9, kVector = 10, kBool = 26 };

uint64_t read(const uint8_t* bytes, size_t width) {
  uint64_t value = 0;
  memcpy(&value, bytes, width);
  return value;
}

}  // namespace

// A FlexBuffer ends with the distance back to its root, the root's type and that distance's width.
// The root's values have their count before them, and a type byte for each after them.
FlexbufferWrapper::FlexbufferWrapper(const uint8_t* buffer, size_t bytes) {
  if (buffer == nullptr || bytes < 3) return;
  const size_t distance_width = buffer[bytes - 1];
  const int type = buffer[bytes - 2] >> 2;
  width_ = size_t{1} << (buffer[bytes - 2] & 3);
  if (distance_width > 8 || distance_width + 2 > bytes || (type != kMap && type != kVector)) return;
  const size_t end = bytes - 2 - distance_width;
  const uint64_t distance = read(buffer + end, distance_width);
  if (distance > end || end - distance < width_) return;
  values_ = buffer + (end - distance);
  const uint64_t count = read(values_ - width_, width_);
  if (count <= distance / (width_ + 1)) count_ = static_cast<size_t>(count);
}

int FlexbufferWrapper::type_at(size_t index) const {
  return index < count_ ? values_[count_ * width_ + index] >> 2 : kNull;
}

int64_t FlexbufferWrapper::ElementAsInt64(size_t index) const {
  const int type = type_at(index);
  if (type == kFloat) {
    const double real = ElementAsDouble(index);
    return real >= -0x1p63 && real < 0x1p63 ? static_cast<int64_t>(real) : 0;
  }
  if (type != kInt && type != kUint && type != kBool) return 0;
  const size_t spare_bits = type == kInt ? 64 - 8 * width_ : 0;
  return static_cast<int64_t>(read(values_ + index * width_, width_) << spare_bits) >> spare_bits;
}

double FlexbufferWrapper::ElementAsDouble(size_t index) const {
  if (type_at(index) == kUint) return static_cast<double>(ElementAsUInt64(index));
  if (type_at(index) != kFloat) return static_cast<double>(ElementAsInt64(index));
  const uint8_t* value = values_ + index * width_;
  if (width_ == sizeof(double)) return midge::load_unaligned<double>(value);
  return width_ == sizeof(float) ? midge::load_unaligned<float>(value) : 0;
}

}  // namespace tflite
