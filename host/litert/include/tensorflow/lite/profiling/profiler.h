#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tensorflow/lite/core/api/profiler.h"

namespace tflite {
namespace profiling {

struct ProfileEvent {
  using EventType = tflite::Profiler::EventType;

  std::string tag;
  uint64_t begin_timestamp_us;
  uint64_t elapsed_time;  // In microseconds.
  EventType event_type;
  int64_t event_metadata;
  int64_t extra_event_metadata;
};

// Times the events between StartProfiling() and StopProfiling(), until it has `capacity` of them.
class BufferedProfiler : public tflite::Profiler {
 public:
  explicit BufferedProfiler(uint32_t capacity = 1024, bool may_grow = false)
      : capacity_(may_grow ? UINT32_MAX : capacity) {}

  using tflite::Profiler::BeginEvent;
  using tflite::Profiler::EndEvent;
  uint32_t BeginEvent(const char* tag, EventType type, int64_t first, int64_t second) override;
  void EndEvent(uint32_t handle) override;

  void StartProfiling() { is_on_ = true; }
  void StopProfiling() { is_on_ = false; }
  void Reset() {
    is_on_ = false;
    events_.clear();
  }
  // The pointers last until the next event.
  std::vector<const ProfileEvent*> GetProfileEvents() const;

 private:
  uint32_t capacity_;
  bool is_on_ = false;
  std::vector<ProfileEvent> events_;
};

using Profiler = BufferedProfiler;

}  // namespace profiling
}  // namespace tflite
