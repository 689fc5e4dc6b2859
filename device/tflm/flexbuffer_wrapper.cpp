#include "midge/base/limits.h"
#include "midge/model/flexbuffer.h"
#include "tensorflow/lite/micro/flatbuffer_utils.h"

namespace tflite {
namespace {

midge::FlexValues values_of(const uint8_t* buffer, size_t bytes) {
  const bool is_usable = buffer != nullptr && bytes <= midge::kMaxBytes;
  return midge::FlexValues({buffer, is_usable ? static_cast<uint32_t>(bytes) : 0});
}

}  // namespace

size_t FlexbufferWrapper::size() const { return values_of(buffer_, bytes_).size(); }

int64_t FlexbufferWrapper::ElementAsInt64(size_t index) const {
  const midge::FlexNumber number = values_of(buffer_, bytes_).at(static_cast<int64_t>(index));
  if (!number.is_real()) return static_cast<int64_t>(number.bits);
  const auto real = number.as<double>();
  return real >= -0x1p63 && real < 0x1p63 ? static_cast<int64_t>(real) : 0;
}

double FlexbufferWrapper::ElementAsDouble(size_t index) const {
  return values_of(buffer_, bytes_).at(static_cast<int64_t>(index)).as<double>();
}

}  // namespace tflite
