#pragma once

#include <string_view>
#include <vector>

namespace midge::host {

constexpr int kMaxRecordingSeconds = 3600;
constexpr int kMinSampleRate = 1000;
constexpr int kMaxSampleRate = 192000;

struct Recording {
  int rate = 0;                // Samples a second.
  int source_channels = 0;     // Before they were mixed into one.
  std::vector<float> samples;  // From -1 to 1.
};

// Reads a WAV, FLAC or Ogg file.
Recording decode_recording(std::string_view file);

// One for each kind of file.
Recording decode_wav(std::string_view file);
Recording decode_flac(std::string_view file);
Recording decode_ogg(std::string_view file);

Recording resample(const Recording& recording, int rate);

}  // namespace midge::host
