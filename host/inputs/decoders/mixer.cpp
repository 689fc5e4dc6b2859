#include "inputs/decoders/mixer.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace midge::host {

Mixer::Mixer(int64_t rate, int channels, uint64_t frames) {
  if (rate < kMinSampleRate || rate > kMaxSampleRate) {
    throw Error(fmt::format("the recording is at {} Hz, and midge reads {} to {} Hz", rate,
                            kMinSampleRate, kMaxSampleRate));
  }
  recording_.rate = static_cast<int>(rate);
  recording_.source_channels = channels;
  check_length(frames);
}

void Mixer::add(float sample) {
  sum_ += sample;
  if (++channel_ < recording_.source_channels) return;
  if (!std::isfinite(sum_)) {
    throw Error(fmt::format("sample {} of the recording is {}; record it again", frames(), sum_));
  }
  check_length(frames() + 1);
  recording_.samples.push_back(sum_ / static_cast<float>(channel_));
  channel_ = 0;
  sum_ = 0;
}

Recording Mixer::finish() && {
  if (frames() == 0) throw Error("the recording has no samples; record it again");
  return std::move(recording_);
}

void Mixer::check_length(uint64_t frames) const {
  if (frames <= uint64_t{kMaxRecordingSeconds} * recording_.rate) return;
  throw Error(fmt::format("the recording is longer than {} minutes; cut it into parts",
                          kMaxRecordingSeconds / 60));
}

Error undecodable_recording(std::string_view reason) {
  return Error(
      fmt::format("the recording cannot be decoded ({}); save it again as 16-bit WAV", reason));
}

}  // namespace midge::host
