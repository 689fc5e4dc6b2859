#pragma once

#include "tensorflow/lite/schema/schema_generated.h"

namespace tflite {

// Old files have only the 8-bit field, and new ones cap it at 127.
inline BuiltinOperator GetBuiltinCode(const OperatorCode* code) {
  const auto narrow = static_cast<BuiltinOperator>(code->deprecated_builtin_code());
  const BuiltinOperator wide = code->builtin_code();
  return wide > narrow ? wide : narrow;
}

}  // namespace tflite
