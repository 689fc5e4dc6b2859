#pragma once

#include "tensorflow/lite/kernels/internal/quantization_util.h"
#include "tensorflow/lite/kernels/kernel_util.h"
#include "tensorflow/lite/kernels/op_macros.h"
#include "tensorflow/lite/micro/flatbuffer_utils.h"
#include "tensorflow/lite/micro/kernels/kernel_util.h"
#include "tensorflow/lite/micro/micro_op_resolver.h"

namespace tflite {

// A resolver with room for kCapacity operators.
template <unsigned kCapacity>
class MicroMutableOpResolver : public MicroOpResolver {
 public:
  explicit MicroMutableOpResolver(ErrorReporter* reporter = nullptr)
      : MicroOpResolver(storage_, kCapacity, reporter) {}
  MicroMutableOpResolver(const MicroMutableOpResolver& other) : MicroMutableOpResolver() {
    copy(other);
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it misses the check in a template.
  MicroMutableOpResolver& operator=(const MicroMutableOpResolver& other) {
    if (this != &other) copy(other);
    return *this;
  }
  ~MicroMutableOpResolver() override { release_interpreters(); }

 private:
  TFLMRegistration storage_[kCapacity > 0 ? kCapacity : 1];
};

}  // namespace tflite
