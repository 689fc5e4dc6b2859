#pragma once

#include <stdint.h>

#include "midge/kernels/signal/listening.h"
#include "midge/kernels/signal/micro_frontend.h"

namespace midge::tflm {

// What FrontendState::pipeline points to. Its arrays follow it in the same block.
struct FrontendPipeline : MicroFrontend {
  int32_t step;
  int32_t samples_held;

  // Made once.
  int16_t* window;
  int16_t* twiddles;
  int16_t* falling;  // These two have a weight for each bin.
  int16_t* rising;
  int16_t* first_bins;  // These two have an entry for each band.
  int16_t* widths;
  int16_t* gains;

  // Carried from frame to frame.
  int16_t* samples;
  uint32_t* noise;

  // Each stage's result.
  int16_t* frame;
  int32_t* shift;
  int16_t* spectrum;
  uint32_t* energies;
  uint64_t* sums;
  uint16_t* features;
};

}  // namespace midge::tflm
