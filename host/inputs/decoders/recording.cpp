#include "inputs/decoders/recording.h"

#include <speex/speex_resampler.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>

#include "base/text.h"

namespace midge::host {

Recording decode_recording(std::string_view file) {
  if (starts_with(file, "fLaC")) return decode_flac(file);
  if (starts_with(file, "OggS")) return decode_ogg(file);
  return decode_wav(file);
}

Recording resample(const Recording& recording, int rate) {
  // Of 10. At 16 kHz this one cuts off above the 7500 Hz that the micro frontend listens to.
  constexpr int kQuality = 8;
  const std::unique_ptr<SpeexResamplerState, decltype(&speex_resampler_destroy)> resampler(
      speex_resampler_init(1, recording.rate, rate, kQuality, nullptr), speex_resampler_destroy);
  if (!resampler) throw std::bad_alloc();
  speex_resampler_skip_zeros(resampler.get());  // Takes out the filter's delay.

  const double length = static_cast<double>(recording.samples.size()) * rate / recording.rate;
  Recording result = {rate, recording.source_channels,
                      std::vector<float>(std::max(1LL, std::llround(length)))};
  auto read = static_cast<uint32_t>(recording.samples.size());
  auto written = static_cast<uint32_t>(result.samples.size());
  speex_resampler_process_float(resampler.get(), 0, recording.samples.data(), &read,
                                result.samples.data(), &written);
  // The filter still holds the end. With no input, it is fed silence.
  uint32_t silence = UINT32_MAX;
  auto rest = static_cast<uint32_t>(result.samples.size() - written);
  speex_resampler_process_float(resampler.get(), 0, nullptr, &silence,
                                result.samples.data() + written, &rest);
  return result;
}

}  // namespace midge::host
