#pragma once

#include <stdint.h>

#include "tensorflow/lite/micro/micro_profiler_interface.h"
#include "tensorflow/lite/micro/micro_time.h"

namespace tflite {

// Times the first 4,096 events after ClearEvents(). Tags must outlive it.
class MicroProfiler : public MicroProfilerInterface {
 public:
  uint32_t BeginEvent(const char* tag) override {
    if (count_ == kCapacity) return kCapacity;
    const uint32_t now = GetCurrentTimeTicks();
    events_[count_] = Event{tag, now, now};
    return count_++;
  }
  void EndEvent(uint32_t event_handle) override {
    if (event_handle < count_) events_[event_handle].end = GetCurrentTimeTicks();
  }

  void ClearEvents() { count_ = 0; }
  uint32_t GetTotalTicks() const;
  void Log() const;
  void LogCsv() const;
  void LogTicksPerTagCsv() const;

 private:
  static constexpr uint32_t kCapacity = 4096;

  struct Event {
    const char* tag;
    uint32_t begin;
    uint32_t end;

    unsigned long ticks() const { return end - begin; }
  };

  Event events_[kCapacity];
  uint32_t count_ = 0;
};

// An event that lasts as long as this object. The profiler may be null.
class ScopedMicroProfiler {
 public:
  ScopedMicroProfiler(const char* tag, MicroProfilerInterface* profiler)
      : profiler_(profiler), event_(profiler != nullptr ? profiler->BeginEvent(tag) : 0) {}
  ~ScopedMicroProfiler() {
    if (profiler_ != nullptr) profiler_->EndEvent(event_);
  }

 private:
  MicroProfilerInterface* profiler_;
  uint32_t event_;
};

}  // namespace tflite
