#pragma once

#include "tensorflow/lite/core/interpreter_builder.h"
#include "tensorflow/lite/mutable_op_resolver.h"

namespace tflite {
namespace ops {
namespace builtin {

// All of midge's operators.
class BuiltinOpResolver : public MutableOpResolver {
 public:
  BuiltinOpResolver() { own_kernels_ = OwnKernels::kFastest; }
};

class BuiltinOpResolverWithoutDefaultDelegates : public BuiltinOpResolver {};

class BuiltinOpResolverWithXNNPACK : public BuiltinOpResolver {
 public:
  explicit BuiltinOpResolverWithXNNPACK(bool /*with_unsigned_types*/ = true) {}
};

// The same with the portable kernels.
class BuiltinRefOpResolver : public MutableOpResolver {
 public:
  BuiltinRefOpResolver() { own_kernels_ = OwnKernels::kPortable; }
};

}  // namespace builtin
}  // namespace ops
}  // namespace tflite
