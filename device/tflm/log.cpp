// These exist even in a library without messages, since the program may be built with them.
#undef TF_LITE_STRIP_ERROR_STRINGS

#include <string.h>

#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/micro/debug_log.h"
#include "tensorflow/lite/micro/micro_log.h"

namespace {

void write(const char* format, ...) {
  va_list args;
  va_start(args, format);
  DebugLog(format, args);
  va_end(args);
}

// An older port's DebugLog(const char*) has the same symbol as today's, and takes the format for
// the text. Both print the same if the format is the finished text, so this makes one. It fails for
// a text that does not fit.
template <size_t kSize>
bool format_ahead(char (&text)[kSize], const char* format, va_list args) {
  va_list copy;
  va_copy(copy, args);
  const int length = DebugVsnprintf(text, kSize, format, copy);
  va_end(copy);
  if (length < 0 || static_cast<size_t>(length) >= kSize) return false;
  char* end = text + length;
  for (char* sign = strchr(text, '%'); sign != nullptr; sign = strchr(sign + 2, '%')) {
    if (++end == text + kSize) return false;
    memmove(sign + 1, sign, static_cast<size_t>(end - sign));
  }
  return true;
}

}  // namespace

void VMicroPrintf(const char* format, va_list args) {
  char text[256] = "";
  DebugLog(format_ahead(text, format, args) ? text : format, args);
  // By itself, as callbacks that add their own line ends expect.
  write("\r\n");
}

void MicroPrintf(const char* format, ...) {
  va_list args;
  va_start(args, format);
  VMicroPrintf(format, args);
  va_end(args);
}

int MicroVsnprintf(char* buffer, size_t size, const char* format, va_list args) {
  return DebugVsnprintf(buffer, size, format, args);
}

int MicroSnprintf(char* buffer, size_t size, const char* format, ...) {
  va_list args;
  va_start(args, format);
  const int length = DebugVsnprintf(buffer, size, format, args);
  va_end(args);
  return length;
}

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

}  // namespace tflite
