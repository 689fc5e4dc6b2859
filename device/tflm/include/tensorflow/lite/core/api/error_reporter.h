#pragma once

#include <stdarg.h>

#include "tensorflow/lite/micro/compatibility.h"

namespace tflite {

// Where older programs have messages sent. Each call is one line, without its line end.
class ErrorReporter {
 public:
  virtual ~ErrorReporter() = default;
  virtual int Report(const char* format, va_list args) = 0;
  int Report(const char* format, ...);
  int ReportError(void* unused, const char* format, ...);

  TF_LITE_REMOVE_VIRTUAL_DELETE
};

}  // namespace tflite

#ifdef TF_LITE_STRIP_ERROR_STRINGS
#define TF_LITE_REPORT_ERROR(reporter, ...) static_cast<void>(reporter)
#else
#define TF_LITE_REPORT_ERROR(reporter, ...) \
  (static_cast<::tflite::ErrorReporter*>(reporter)->Report(__VA_ARGS__))
#endif
