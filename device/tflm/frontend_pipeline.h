#pragma once

#include <stdint.h>

#include "midge/kernels/signal/audio_arithmetic.h"

namespace midge::tflm {

// What FrontendState::pipeline points to. Its arrays follow it in the same block.
struct FrontendPipeline {
  static constexpr int32_t kWeightBits = 12;  // Of fraction, in the window and in the filters.

  int32_t window_size;
  int32_t step;
  int32_t fft_length;
  int32_t channels;
  int32_t correction_bits;  // The left shift that undoes the scaling of the FFT and the filters.
  audio::NoiseFilter noise_filter;
  bool controls_gain;
  int32_t gain_shift;
  uint32_t log_scale;  // 0 for no logarithm.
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
  int16_t* spectrum;
  uint32_t* energies;
  uint64_t* sums;
  uint16_t* features;

  int32_t bins() const { return fft_length / 2 + 1; }
};

}  // namespace midge::tflm
