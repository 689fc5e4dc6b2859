#pragma once

#include <stdint.h>

namespace tflite {

// The profiler's clock. On bare metal both give 0, until you define them in your program.
uint32_t ticks_per_second();
uint32_t GetCurrentTimeTicks();

inline uint32_t TicksToMs(int32_t ticks) {
  const uint32_t rate = ticks_per_second();
  return rate != 0 ? static_cast<uint32_t>(int64_t{1000} * ticks / rate) : 0;
}

}  // namespace tflite
