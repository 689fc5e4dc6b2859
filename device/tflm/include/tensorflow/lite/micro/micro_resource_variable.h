#pragma once

#include <stdint.h>

#include "tensorflow/lite/core/c/common.h"
#include "tensorflow/lite/micro/micro_allocator.h"

namespace tflite {

// Each interpreter keeps its model's variables itself, so this is optional and its count is no
// limit.
class MicroResourceVariables {
 public:
  static MicroResourceVariables* Create(MicroAllocator* allocator, int count);

  // The interpreters that were given this Reset() before their next Invoke().
  TfLiteStatus ResetAll() {
    ++resets_;
    return kTfLiteOk;
  }

 private:
  friend class MicroInterpreter;

  uint32_t resets_ = 0;
};

}  // namespace tflite
