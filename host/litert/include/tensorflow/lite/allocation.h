#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace tflite {

// A model's bytes, which the model and its interpreters share.
class Allocation {
 public:
  using Bytes = std::shared_ptr<const std::vector<uint8_t>>;

  explicit Allocation(Bytes contents) : bytes_(std::move(contents)) {}

  const void* base() const { return bytes_->data(); }
  size_t bytes() const { return bytes_->size(); }
  bool valid() const { return true; }

 private:
  friend class InterpreterBuilder;

  Bytes bytes_;
};

}  // namespace tflite
