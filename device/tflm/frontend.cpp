// The audio frontend's C API, over the kernels that generated code has too.
#include <string.h>

#include "frontend_pipeline.h"
#include "tensorflow/lite/experimental/microfrontend/lib/frontend.h"

namespace {

using midge::tflm::FrontendPipeline;

struct StepsAtOnce {
  template <class Kernel, class... Operands>
  void add(const typename Kernel::Params& params, Operands... operands) const {
    Kernel::run(params, operands...);
  }
};

}  // namespace

FrontendOutput FrontendProcessSamples(FrontendState* state, const int16_t* samples,
                                      size_t num_samples, size_t* num_samples_read) {
  // Without a pipeline the samples are dropped, so that the caller's loop ends.
  *num_samples_read = num_samples;
  if (state->pipeline == nullptr) return {nullptr, 0};
  auto& p = *static_cast<FrontendPipeline*>(state->pipeline);

  const midge::FrameCutter cutter = {p.window_size, p.step};
  const bool is_complete = cutter.fill(samples, num_samples, p.samples, p.samples_held);
  *num_samples_read -= num_samples;
  if (!is_complete) return {nullptr, 0};

  const StepsAtOnce steps = {};
  p.add_steps(p, steps);
  cutter.advance(p.samples, p.samples_held);
  return {p.features, static_cast<size_t>(p.channels)};
}

void FrontendReset(FrontendState* state) {
  if (state->pipeline == nullptr) return;
  auto& p = *static_cast<FrontendPipeline*>(state->pipeline);
  p.samples_held = 0;
  memset(p.noise, 0, p.channels * sizeof(uint32_t));
}
