#include "tensorflow/lite/profiling/profiler.h"

#include <chrono>

namespace tflite::profiling {
namespace {

uint64_t microseconds_now() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

}  // namespace

uint32_t BufferedProfiler::BeginEvent(const char* tag, EventType type, int64_t first,
                                      int64_t second) {
  if (!is_on_ || events_.size() >= capacity_) return UINT32_MAX;
  events_.push_back({tag, microseconds_now(), 0, type, first, second});
  return static_cast<uint32_t>(events_.size() - 1);
}

void BufferedProfiler::EndEvent(uint32_t handle) {
  if (handle >= events_.size()) return;
  events_[handle].elapsed_time = microseconds_now() - events_[handle].begin_timestamp_us;
}

std::vector<const ProfileEvent*> BufferedProfiler::GetProfileEvents() const {
  std::vector<const ProfileEvent*> all;
  all.reserve(events_.size());
  for (const ProfileEvent& event : events_) all.push_back(&event);
  return all;
}

}  // namespace tflite::profiling
