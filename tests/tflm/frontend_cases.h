// Configurations and sounds for the audio frontend, made with integers alone.
#pragma once

#include <stdint.h>

#include <algorithm>
#include <vector>

#include "tensorflow/lite/experimental/microfrontend/lib/frontend_util.h"

struct FrontendCase {
  int sample_rate;
  size_t window_ms;
  int channels;
  bool pcan;
  bool log;
  int32_t peak;  // Above 32767 the sound clips.

  FrontendConfig config() const {
    FrontendConfig made;
    FrontendFillConfigWithDefaults(&made);
    made.window.size_ms = window_ms;
    made.filterbank.num_channels = channels;
    made.filterbank.upper_band_limit = static_cast<float>(sample_rate) * 15 / 32;
    made.pcan_gain_control.enable_pcan = pcan;
    made.log_scale.enable_log = log;
    return made;
  }

  // A rising sawtooth and noise, which swell from silence to the peak, with lone spikes.
  std::vector<int16_t> sound() const {
    constexpr int64_t kCount = 16000;
    std::vector<int16_t> samples;
    uint32_t random = 1;
    for (int64_t i = 0; i < kCount; ++i) {
      random = random * 1664525 + 1013904223;
      const int64_t wave = i * i / 64 % 1536 - 768 + (random >> 23) - 256;
      const int64_t value = i % 1001 == 1000 ? -peak : wave * peak / 1024 * i / kCount * i / kCount;
      samples.push_back(static_cast<int16_t>(std::clamp<int64_t>(value, INT16_MIN, INT16_MAX)));
    }
    return samples;
  }
};

// FNV-1a over all the features, with the sound given `piece` samples at a time.
inline uint32_t hash_features(FrontendState& state, const std::vector<int16_t>& sound,
                              size_t piece) {
  uint32_t hash = 2166136261;
  for (size_t at = 0, taken = 0; at < sound.size(); at += taken) {
    const FrontendOutput output =
        FrontendProcessSamples(&state, &sound[at], std::min(piece, sound.size() - at), &taken);
    for (size_t i = 0; i < output.size; ++i) hash = (hash ^ output.values[i]) * 16777619;
  }
  return hash;
}
