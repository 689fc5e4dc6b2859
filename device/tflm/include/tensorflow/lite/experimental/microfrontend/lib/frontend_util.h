#pragma once

#include "tensorflow/lite/experimental/microfrontend/lib/frontend.h"

#ifdef __cplusplus
extern "C" {
#endif

struct WindowConfig {
  size_t size_ms;
  size_t step_size_ms;
};

struct FilterbankConfig {
  int num_channels;
  float upper_band_limit;  // In hertz.
  float lower_band_limit;
  int output_scale_shift;  // Unused, as in TFLM.
};

struct NoiseReductionConfig {
  int smoothing_bits;
  float even_smoothing;  // These three are fractions, from 0 to 1.
  float odd_smoothing;
  float min_signal_remaining;
};

// The gain is 2^gain_bits / (noise + offset)^strength.
struct PcanGainControlConfig {
  int enable_pcan;
  float strength;
  float offset;
  int gain_bits;
};

struct LogScaleConfig {
  int enable_log;
  int scale_shift;
};

struct FrontendConfig {
  struct WindowConfig window;
  struct FilterbankConfig filterbank;
  struct NoiseReductionConfig noise_reduction;
  struct PcanGainControlConfig pcan_gain_control;
  struct LogScaleConfig log_scale;
};

void FrontendFillConfigWithDefaults(struct FrontendConfig* config);

// Takes one block from the heap. On failure it logs why and returns 0; the state is then safe to
// use, and gives no output.
int FrontendPopulateState(const struct FrontendConfig* config, struct FrontendState* state,
                          int sample_rate);

void FrontendFreeStateContents(struct FrontendState* state);

#ifdef __cplusplus
}
#endif
