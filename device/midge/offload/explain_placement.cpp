// The words for a placement that failed. Firmware that never asks for them links none of this.
#include "midge/accelerator.h"
#include "midge/base/text.h"
#include "midge/offload/schedule.h"
#include "midge/placement.h"

namespace midge {
namespace {

constexpr int32_t kMostLayersListed = 8;

}  // namespace

void Placement::list_cpu_layers(TextWriter& out) const {
  const Model model(file_);
  int32_t count = 0;
  const char* previous = nullptr;
  for (const Schedule& schedule : schedules_) {
    for (int32_t layer = 0; schedule.is_reached && schedule.has_layer(layer); ++layer) {
      const LayerPlace& place = schedule.place(layer);
      if (place.accelerator != nullptr || ++count > kMostLayersListed) continue;
      out << "  layer " << layer;
      if (schedule.index() != 0) out << " of subgraph " << schedule.index();
      out << " (" << Untrusted{operator_name(model.operator_id(schedule.graph().op(layer)))}
          << "): " << (place.reason == previous ? "the same" : place.reason) << "\n";
      previous = place.reason;
    }
  }
  if (count > kMostLayersListed) out << "  and " << count - kMostLayersListed << " more\n";
}

void Placement::explain(void (*write)(void* context, const char* text), void* context) const {
  TextWriter out(write, context);
  switch (status_) {
    case Status::kMalformedModel:
      out << "This is not a .tflite model, or it is damaged. Interpreter::load() says more.\n";
      return;
    case Status::kArenaTooSmall:
      out << "The placement's workspace is too small. Give it "
          << static_cast<int32_t>(workspace_bytes({file_.data, file_.size})) << " bytes.\n";
      return;
    case Status::kBadArgument:
      out << "The model has no signature of that name. `midge inspect` lists them.\n";
      return;
    case Status::kAcceleratorFailed:
      out << culprit_->name() << " failed: " << failure_ << "\n";
      return;
    case Status::kNotAccelerated:
      if (culprit_ != nullptr) {
        out << "Nothing would run on " << culprit_->name() << ", which took no layer.\n";
      } else {
        out << "No layer may fall back to the CPU, but " << count_layers_on(nullptr) << " would.\n";
      }
      list_cpu_layers(out);
      out << "To run it as it is, pass "
          << (culprit_ != nullptr ? "--fallback full or Fallback::kFull.\n"
                                  : "--fallback partial or Fallback::kPartial.\n");
      return;
    default:
      out << (status_ == Status::kOk ? "No error.\n" : "Nothing is placed. Call place() first.\n");
  }
}

void Placement::explain(void (*write)(const char* text)) const {
  using Write = void (*)(const char*);
  explain([](void* context, const char* text) { (*static_cast<Write*>(context))(text); }, &write);
}

}  // namespace midge
