// One frame of the audio frontend, in the arithmetic of the signal operators.
#include <string.h>

#include "frontend_pipeline.h"
#include "midge/kernels/signal/fft.h"
#include "tensorflow/lite/experimental/microfrontend/lib/frontend.h"

namespace midge::tflm {
namespace {

// Weighs the samples and shifts them up to full scale. Returns the shift.
int32_t make_frame(FrontendPipeline& p) {
  uint32_t any = 0;
  for (int32_t i = 0; i < p.window_size; ++i) {
    const int32_t value = p.frame[i] = audio::weigh(p.samples[i], p.window[i], p.kWeightBits);
    // A quirk of TFLM, which the test of clipped sound pins: -32768 does not count, and so wraps.
    any |= static_cast<uint32_t>(value < 0 ? -value : value) & INT16_MAX;
  }
  const int32_t shift = any != 0 ? 15 - audio::bit_length(any) : 15;
  for (int32_t i = 0; i < p.window_size; ++i)
    p.frame[i] = static_cast<int16_t>(p.frame[i] * (int32_t{1} << shift));
  return shift;
}

uint16_t feature(FrontendPipeline& p, int32_t channel, uint32_t amplitude) {
  uint32_t value = p.noise_filter.subtract(channel, amplitude, p.noise[channel]);
  if (p.controls_gain)
    value = audio::normalize(value, audio::gain_for(p.noise[channel], p.gains), p.gain_shift);
  if (p.log_scale != 0) {
    value = p.correction_bits < 0 ? value >> -p.correction_bits : value << p.correction_bits;
    value = audio::scaled_log(value, p.log_scale);
  }
  return static_cast<uint16_t>(lesser<uint32_t>(value, UINT16_MAX));
}

void compute_features(FrontendPipeline& p) {
  const int32_t shift = make_frame(p);
  fft::real_forward(p.fft_length, p.twiddles, p.frame, p.window_size, p.spectrum);
  const int16_t* bin = p.spectrum;
  for (int32_t i = 0; i < p.bins(); ++i, bin += 2) p.energies[i] = audio::energy(bin[0], bin[1]);
  audio::filter({p.falling, p.rising, p.first_bins, p.first_bins, p.widths}, p.channels, p.energies,
                p.bins(), p.sums);
  for (int32_t i = 0; i < p.channels; ++i)
    p.features[i] = feature(p, i, audio::square_root(p.sums[i]) >> shift);
}

}  // namespace
}  // namespace midge::tflm

using midge::tflm::FrontendPipeline;

FrontendOutput FrontendProcessSamples(FrontendState* state, const int16_t* samples,
                                      size_t num_samples, size_t* num_samples_read) {
  // Without a pipeline the samples are dropped, so that the caller's loop ends.
  *num_samples_read = num_samples;
  if (state->pipeline == nullptr || num_samples == 0) return {nullptr, 0};
  auto& p = *static_cast<FrontendPipeline*>(state->pipeline);

  const size_t taken = midge::lesser<size_t>(num_samples, p.window_size - p.samples_held);
  memcpy(p.samples + p.samples_held, samples, taken * sizeof(int16_t));
  p.samples_held += static_cast<int32_t>(taken);
  *num_samples_read = taken;
  if (p.samples_held < p.window_size) return {nullptr, 0};

  midge::tflm::compute_features(p);
  p.samples_held -= p.step;
  memmove(p.samples, p.samples + p.step, p.samples_held * sizeof(int16_t));
  return {p.features, static_cast<size_t>(p.channels)};
}

void FrontendReset(FrontendState* state) {
  if (state->pipeline == nullptr) return;
  auto& p = *static_cast<FrontendPipeline*>(state->pipeline);
  p.samples_held = 0;
  memset(p.noise, 0, p.channels * sizeof(uint32_t));
}
