#include <string.h>

#include "tensorflow/lite/micro/micro_log.h"
#include "tensorflow/lite/micro/micro_profiler.h"

namespace tflite {

uint32_t MicroProfiler::GetTotalTicks() const {
  uint32_t total = 0;
  for (uint32_t i = 0; i < count_; ++i) total += events_[i].ticks();
  return total;
}

void MicroProfiler::Log() const {
  for (uint32_t i = 0; i < count_; ++i) {
    const Event& event = events_[i];
    const unsigned long milliseconds = TicksToMs(static_cast<int32_t>(event.ticks()));
    MicroPrintf("%s took %lu ticks (%lu ms).", event.tag, event.ticks(), milliseconds);
  }
}

void MicroProfiler::LogCsv() const {
  MicroPrintf(R"("Event","Tag","Ticks")");
  for (uint32_t i = 0; i < count_; ++i)
    MicroPrintf("%d,%s,%lu", static_cast<int>(i), events_[i].tag, events_[i].ticks());
}

void MicroProfiler::LogTicksPerTagCsv() const {
  MicroPrintf(R"("Unique Tag","Total ticks across all events with that tag.")");
  for (uint32_t i = 0; i < count_; ++i) {
    const auto has_same_tag = [&](uint32_t j) {
      return strcmp(events_[j].tag, events_[i].tag) == 0;
    };
    uint32_t first = 0;
    while (!has_same_tag(first)) ++first;
    if (first != i) continue;
    unsigned long ticks = 0;
    for (uint32_t j = i; j < count_; ++j) ticks += has_same_tag(j) ? events_[j].ticks() : 0;
    MicroPrintf("%s, %lu", events_[i].tag, ticks);
  }
  MicroPrintf(R"("total number of ticks", %lu)", static_cast<unsigned long>(GetTotalTicks()));
}

}  // namespace tflite
