// Turns sound into the features that keyword models take. frontend_util.h sets it up.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct FilterbankState {
  int num_channels;
};

struct NoiseReductionState {
  uint32_t* estimate;  // For each channel.
};

struct FrontendState {
  struct FilterbankState filterbank;
  struct NoiseReductionState noise_reduction;
  void* pipeline;
};

struct FrontendOutput {
  const uint16_t* values;  // Valid until the next call.
  size_t size;
};

// Takes samples until it has a whole window, and sets `num_samples_read` to how many it took. The
// output is empty if it needs more.
struct FrontendOutput FrontendProcessSamples(struct FrontendState* state, const int16_t* samples,
                                             size_t num_samples, size_t* num_samples_read);

// Forgets the samples and the noise so far.
void FrontendReset(struct FrontendState* state);

#ifdef __cplusplus
}
#endif
