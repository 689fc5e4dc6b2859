#pragma once

#include <cstdarg>
#include <string>

namespace tflite {

// Where messages are sent. A call is one message, without a line end after it.
class ErrorReporter {
 public:
  virtual ~ErrorReporter() = default;
  virtual int Report(const char* format, va_list args) = 0;
  int Report(const char* format, ...);
  int ReportError(void* unused, const char* format, ...);
};

class StatefulErrorReporter : public ErrorReporter {
 public:
  virtual std::string message() = 0;  // The last one.
};

struct StderrReporter : ErrorReporter {
  int Report(const char* format, va_list args) override;
};

ErrorReporter* DefaultErrorReporter();

}  // namespace tflite

#define TF_LITE_REPORT_ERROR(reporter, ...) \
  (static_cast<::tflite::ErrorReporter*>(reporter)->Report(__VA_ARGS__))
