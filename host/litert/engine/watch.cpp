#include "litert/engine/watch.h"

#include "litert/engine/report.h"

namespace midge::litert {

Watch::Watch(Watchers& watchers, host::SessionState& session)
    : watchers_(watchers), session_(session) {
  watchers.has_cancelled = false;  // That was for an earlier invocation.
}

Watch::~Watch() {
  for (const auto& [step, next] : cut_links_) step->next = next;
}

void Watch::before(Layer layer) {
  if (status_ == kTfLiteOk) {
    if (watchers_.is_cancelled != nullptr && watchers_.is_cancelled(watchers_.cancellation_data))
      status_ = kTfLiteError;
    if (watchers_.has_cancelled) status_ = kTfLiteCancelled;
    if (status_ != kTfLiteOk) stop();
  }
  if (watchers_.profiler == nullptr) return;
  event_ = watchers_.profiler->BeginEvent(session_.interpreter.layer_name(layer),
                                          tflite::Profiler::EventType::OPERATOR_INVOKE_EVENT,
                                          layer.index, layer.subgraph);
}

void Watch::after(Layer /*layer*/) {
  if (watchers_.profiler != nullptr) watchers_.profiler->EndEvent(event_);
}

// The runtime's loop has no test for this, so that firmware does not pay for one. The loop ends at
// a step that has no next, and so each step loses its link until the invocation is over.
void Watch::stop() {
  const LoadedModel& loaded = session_.loaded();
  for (Ref next = loaded.addresses.at<Entry>(loaded.selected)->first_step; next;) {
    Step* step = loaded.addresses.at<Step>(next);
    next = std::exchange(step->next, Ref());
    cut_links_.emplace_back(step, next);
  }
}

void Watch::check() const {
  if (status_ == kTfLiteOk) return;
  throw StatusError(status_, "The program cancelled the invocation. Invoke again for the outputs.");
}

}  // namespace midge::litert
