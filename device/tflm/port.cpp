// What depends on the platform. A program's own definitions take the place of these.
#include <stdio.h>

#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/debug_log.h"
#include "tensorflow/lite/micro/micro_time.h"
#include "tensorflow/lite/micro/system_setup.h"

#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
#define MIDGE_HOSTED
#include <time.h>
#endif

#ifdef ARDUINO
#include <Arduino.h>
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define MIDGE_REPLACEABLE __attribute__((weak))
#else
#define MIDGE_REPLACEABLE
#endif

namespace {

#if defined(ARDUINO)
void write_to_console(const char* text) { Serial.print(text); }
#elif defined(MIDGE_HOSTED) || defined(ESP_PLATFORM) || defined(__ZEPHYR__)
void write_to_console(const char* text) { fputs(text, stderr); }
#else
// Bare metal may have no stdio to link.
void write_to_console(const char* /*text*/) {}
#endif

DebugLogCallback log_callback = nullptr;

}  // namespace

MIDGE_REPLACEABLE void RegisterDebugLogCallback(DebugLogCallback callback) {
  log_callback = callback;
}

MIDGE_REPLACEABLE int DebugVsnprintf(char* buffer, size_t size, const char* format, va_list args) {
  return vsnprintf(buffer, size, format, args);
}

MIDGE_REPLACEABLE void midge_tflm_log_text(const char* text) {
  (log_callback != nullptr ? log_callback : write_to_console)(text);
}

MIDGE_REPLACEABLE void DebugLog(const char* format, va_list args) {
  char text[256];
  DebugVsnprintf(text, sizeof(text), format, args);
  midge_tflm_log_text(text);
}

namespace tflite {

MIDGE_REPLACEABLE void InitializeTarget() {}

#if defined(ARDUINO)
MIDGE_REPLACEABLE uint32_t ticks_per_second() { return 1000000; }
MIDGE_REPLACEABLE uint32_t GetCurrentTimeTicks() { return micros(); }
#elif defined(MIDGE_HOSTED)
MIDGE_REPLACEABLE uint32_t ticks_per_second() { return CLOCKS_PER_SEC; }
MIDGE_REPLACEABLE uint32_t GetCurrentTimeTicks() { return static_cast<uint32_t>(clock()); }
#else
MIDGE_REPLACEABLE uint32_t ticks_per_second() { return 0; }
MIDGE_REPLACEABLE uint32_t GetCurrentTimeTicks() { return 0; }
#endif

}  // namespace tflite
