#include "litert/engine/report.h"

#include <cstdio>

namespace tflite {

int ErrorReporter::Report(const char* format, ...) {
  va_list args;
  va_start(args, format);
  const int result = Report(format, args);
  va_end(args);
  return result;
}

int ErrorReporter::ReportError(void* /*unused*/, const char* format, ...) {
  va_list args;
  va_start(args, format);
  const int result = Report(format, args);
  va_end(args);
  return result;
}

int StderrReporter::Report(const char* format, va_list args) {
  std::fputs("ERROR: ", stderr);
  const int length = std::vfprintf(stderr, format, args);
  std::fputc('\n', stderr);
  return length;
}

ErrorReporter* DefaultErrorReporter() {
  // It is never destroyed, since a program's own static interpreter may outlast it.
  static auto* const reporter = new StderrReporter;
  return reporter;
}

}  // namespace tflite

namespace midge::litert {

// The message is the format itself, since some bindings pass on the format and lose the arguments.
void report(tflite::ErrorReporter* reporter, const std::string& message) {
  std::string format;
  for (const char letter : message) format.append(letter == '%' ? 2 : 1, letter);
  (reporter != nullptr ? reporter : tflite::DefaultErrorReporter())->Report(format.c_str());
}

TfLiteStatus report(tflite::ErrorReporter* reporter, const std::exception& error) {
  report(reporter, error.what());
  const auto* special = dynamic_cast<const StatusError*>(&error);
  return special != nullptr ? special->status : kTfLiteError;
}

void warn(const std::string& message) { std::fprintf(stderr, "WARNING: %s\n", message.c_str()); }

}  // namespace midge::litert
