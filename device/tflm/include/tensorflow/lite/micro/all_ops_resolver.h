#pragma once

#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

namespace tflite {

// Every operator that midge has, which takes a lot of flash, and room for 16 kernels of your own.
class AllOpsResolver : public MicroMutableOpResolver<16> {
 public:
  AllOpsResolver() { add_all_operators(); }
};

}  // namespace tflite
