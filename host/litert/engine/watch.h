#pragma once

#include <atomic>
#include <utility>
#include <vector>

#include "midge/loader/step.h"
#include "session/state.h"
#include "tensorflow/lite/core/api/profiler.h"
#include "tensorflow/lite/core/c/c_api_types.h"

namespace midge::litert {

// Those who follow an interpreter's invocations from node to node.
struct Watchers {
  tflite::Profiler* profiler = nullptr;
  bool (*is_cancelled)(void* data) = nullptr;
  void* cancellation_data = nullptr;
  bool may_cancel = false;
  std::atomic<bool> has_cancelled = false;

  bool any() const { return profiler != nullptr || is_cancelled != nullptr || may_cancel; }
};

// The hook for one invocation.
class Watch final : public LayerHook {
 public:
  Watch(Watchers& watchers, host::SessionState& session);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  void before(Layer layer) override;
  void after(Layer layer) override;

  // Throws Error if the invocation was cut short.
  void check() const;

 private:
  void stop();

  Watchers& watchers_;
  host::SessionState& session_;
  uint32_t event_ = 0;
  TfLiteStatus status_ = kTfLiteOk;
  std::vector<std::pair<Step*, Ref>> cut_links_;
};

}  // namespace midge::litert
