#pragma once

#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/micro/micro_log.h"

namespace tflite {

// Writes to the log.
class MicroErrorReporter : public ErrorReporter {
 public:
  using ErrorReporter::Report;
  int Report(const char* format, va_list args) override {
    VMicroPrintf(format, args);
    return 0;
  }
};

inline ErrorReporter* GetMicroErrorReporter() {
  static MicroErrorReporter reporter;
  return &reporter;
}

}  // namespace tflite
