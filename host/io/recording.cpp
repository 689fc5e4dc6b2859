#include "io/recording.h"

#include <fmt/core.h>
#include <samplerate.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <numeric>

#include "midge/error.h"

namespace midge::host {
namespace {

// A file in memory, as libsndfile reads one.
struct Cursor {
  std::string_view file;
  sf_count_t position = 0;

  static Cursor& of(void* self) { return *static_cast<Cursor*>(self); }
  static sf_count_t length(void* self) { return static_cast<sf_count_t>(of(self).file.size()); }
  static sf_count_t tell(void* self) { return of(self).position; }

  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(self) : length(self);
    return of(self).position = base + std::clamp(offset, -base, length(self) - base);
  }

  static sf_count_t read(void* destination, sf_count_t count, void* self) {
    const size_t copied = of(self).file.copy(static_cast<char*>(destination), count, tell(self));
    of(self).position += static_cast<sf_count_t>(copied);
    return static_cast<sf_count_t>(copied);
  }
};

}  // namespace

Recording decode_recording(std::string_view file) {
  Cursor cursor{file};
  SF_VIRTUAL_IO access{Cursor::length, Cursor::seek, Cursor::read, nullptr, Cursor::tell};
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, decltype(&sf_close)> sound(
      sf_open_virtual(&access, SFM_READ, &info, &cursor), sf_close);
  if (!sound) {
    throw Error(fmt::format("the recording cannot be decoded ({}); save it again as 16-bit WAV",
                            sf_strerror(nullptr)));
  }
  if (info.samplerate < kMinSampleRate || info.samplerate > kMaxSampleRate) {
    throw Error(fmt::format("the recording is at {} Hz, and midge reads {} to {} Hz",
                            info.samplerate, kMinSampleRate, kMaxSampleRate));
  }
  if (info.frames > sf_count_t{kMaxRecordingSeconds} * info.samplerate) {
    throw Error(fmt::format("the recording is longer than {} minutes; cut it into parts",
                            kMaxRecordingSeconds / 60));
  }

  Recording recording{info.samplerate, info.channels, {}};
  constexpr sf_count_t kBlockFrames = 4096;
  std::vector<float> block(kBlockFrames * info.channels);
  while (const sf_count_t frames = sf_readf_float(sound.get(), block.data(), kBlockFrames)) {
    for (sf_count_t i = 0; i < frames; ++i) {
      const float* frame = &block[i * info.channels];
      recording.samples.push_back(std::accumulate(frame, frame + info.channels, 0.0F) /
                                  static_cast<float>(info.channels));
    }
  }
  if (recording.samples.empty()) throw Error("the recording has no samples; record it again");
  return recording;
}

Recording resample(const Recording& recording, int rate) {
  SRC_DATA job{};
  job.src_ratio = static_cast<double>(rate) / recording.rate;
  job.data_in = recording.samples.data();
  job.input_frames = static_cast<long>(recording.samples.size());
  job.output_frames =
      std::max(1L, std::lround(static_cast<double>(job.input_frames) * job.src_ratio));
  Recording result{rate, recording.source_channels, std::vector<float>(job.output_frames)};
  job.data_out = result.samples.data();
  if (const int error = src_simple(&job, SRC_SINC_MEDIUM_QUALITY, 1)) {
    throw Error(fmt::format("the recording cannot be resampled: {}", src_strerror(error)));
  }
  return result;
}

}  // namespace midge::host
