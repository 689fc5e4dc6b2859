#pragma once

#include <stdarg.h>
#include <stddef.h>

// The first two write one line to the log.
void MicroPrintf(const char* format, ...);
void VMicroPrintf(const char* format, va_list args);
int MicroSnprintf(char* buffer, size_t size, const char* format, ...);
int MicroVsnprintf(char* buffer, size_t size, const char* format, va_list args);

#ifdef TF_LITE_STRIP_ERROR_STRINGS
namespace tflite {
template <class... Arguments>
int Unused(const Arguments&... /*arguments*/) {
  return 0;
}
}  // namespace tflite

#define MicroPrintf(...) static_cast<void>(::tflite::Unused(__VA_ARGS__))
#define VMicroPrintf(...) static_cast<void>(::tflite::Unused(__VA_ARGS__))
#define MicroSnprintf(...) ::tflite::Unused(__VA_ARGS__)
#define MicroVsnprintf(...) ::tflite::Unused(__VA_ARGS__)
#endif
