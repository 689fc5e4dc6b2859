#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*DebugLogCallback)(const char* text);  // NOLINT(modernize-use-using): also for C.

// On any chip, sends the log here, in pieces of up to 255 characters. Null restores the default.
void RegisterDebugLogCallback(DebugLogCallback callback);

#ifdef __cplusplus
}
#endif
