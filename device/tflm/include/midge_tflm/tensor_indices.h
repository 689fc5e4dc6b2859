#pragma once

#include <stdint.h>
#include <string.h>

namespace midge {
namespace tflm {

// A list of tensors in a model, read as a flatbuffers::Vector<int32_t> is.
class TensorIndices {
 public:
  TensorIndices() = default;
  TensorIndices(const uint8_t* data, uint32_t size) : data_(data), size_(size) {}

  uint32_t size() const { return size_; }
  int32_t operator[](uint32_t index) const { return Get(index); }
  // -1 past the end.
  int32_t Get(uint32_t index) const {
    int32_t tensor = -1;
    if (index < size_) memcpy(&tensor, data_ + index * sizeof(tensor), sizeof(tensor));
    return tensor;
  }

 private:
  const uint8_t* data_ = nullptr;
  uint32_t size_ = 0;
};

}  // namespace tflm
}  // namespace midge
