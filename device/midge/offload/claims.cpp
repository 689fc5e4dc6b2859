#include "midge/accelerator.h"
#include "midge/offload/schedule.h"

namespace midge {

int32_t Claims::subgraph_index() const { return schedule_.index(); }

const Subgraph& Claims::subgraph() const { return schedule_.graph(); }

bool Claims::is_offered(int32_t layer) const {
  return schedule_.has_layer(layer) && schedule_.place(layer).accelerator == nullptr &&
         !schedule_.has_side_effects(layer);
}

void Claims::mark(int32_t layer) {
  schedule_.place(layer) = {&accelerator_, nullptr, Schedule::kOnCpu};
}

void Claims::take(Span<const int32_t> layers) {
  for (const int32_t layer : layers) {
    if (is_offered(layer)) mark(layer);
  }
  schedule_.form_partitions();
}

Schedule Claims::preview(Span<const int32_t> layers, LayerPlace* places, int32_t* order) const {
  Schedule trial = schedule_.copy_to(places, order);
  Claims(model_, trial, accelerator_).take(layers);
  return trial;
}

void Claims::decline(int32_t layer, const char* reason) {
  if (is_offered(layer)) schedule_.place(layer).reason = reason;
}

}  // namespace midge
