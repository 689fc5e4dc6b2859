#pragma once

#include <cstdint>

namespace tflite {

// midge sends an OPERATOR_INVOKE_EVENT around each node that does work. Its tag is the operator's
// name, and its two numbers are the node's index and the subgraph's.
class Profiler {
 public:
  enum class EventType {
    DEFAULT = 1,
    OPERATOR_INVOKE_EVENT = 2,
    DELEGATE_OPERATOR_INVOKE_EVENT = 4,
    DELEGATE_PROFILED_OPERATOR_INVOKE_EVENT = 8,
    GENERAL_RUNTIME_INSTRUMENTATION_EVENT = 16,
  };

  virtual ~Profiler() = default;

  // Returns a handle for EndEvent().
  virtual uint32_t BeginEvent(const char* tag, EventType type, int64_t first, int64_t second) = 0;
  uint32_t BeginEvent(const char* tag, EventType type, int64_t first) {
    return BeginEvent(tag, type, first, 0);
  }
  virtual void EndEvent(uint32_t handle) = 0;
  virtual void EndEvent(uint32_t handle, int64_t /*first*/, int64_t /*second*/) {
    EndEvent(handle);
  }
  virtual void AddEvent(const char* /*tag*/, EventType /*type*/, uint64_t /*metric*/,
                        int64_t /*first*/, int64_t /*second*/) {}
};

}  // namespace tflite
