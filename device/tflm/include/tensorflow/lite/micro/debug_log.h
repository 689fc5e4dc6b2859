// Every message ends up here. Define these in your program to replace midge's.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void DebugLog(const char* format, va_list args);
// Where the DebugLog() that midge supplies sends its text.
void midge_tflm_log_text(const char* text);
int DebugVsnprintf(char* buffer, size_t size, const char* format, va_list args);

#ifdef __cplusplus
}
#endif

// Older ports define and call DebugLog(text), and C has no overloads. So with one argument, the
// name stands for midge_tflm_log_text.
#define MIDGE_TFLM_THIRD(first, second, third, ...) third
#define MIDGE_TFLM_EXPANDED(call) call
#define DebugLog(...)                                                                       \
  MIDGE_TFLM_EXPANDED(MIDGE_TFLM_THIRD(__VA_ARGS__, DebugLog, midge_tflm_log_text, unused)) \
  (__VA_ARGS__)
