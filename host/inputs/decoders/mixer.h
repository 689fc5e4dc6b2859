#pragma once

#include <cstdint>
#include <string_view>

#include "inputs/decoders/recording.h"
#include "midge/error.h"

namespace midge::host {

// Collects a decoder's samples as one channel. Throws Error where they pass midge's limits.
class Mixer {
 public:
  // `frames` is what the file's header promises, or 0. A frame is one sample of each channel.
  Mixer(int64_t rate, int channels, uint64_t frames);

  // The channels take turns.
  void add(float sample);
  uint64_t frames() const { return recording_.samples.size(); }

  Recording finish() &&;

 private:
  void check_length(uint64_t frames) const;

  Recording recording_;
  int channel_ = 0;
  float sum_ = 0;
};

Error undecodable_recording(std::string_view reason);

}  // namespace midge::host
