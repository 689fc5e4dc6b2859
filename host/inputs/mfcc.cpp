#include "inputs/mfcc.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "midge/error.h"
#include "midge/kernels/signal/fft.h"

namespace midge::host {
namespace {

constexpr int kBands = 40;
constexpr int kLowestHertz = 20;
constexpr int kHighestHertz = 4000;

using Bands = std::array<double, kBands>;

double mel(double hertz) { return 1127 * std::log1p(hertz / 700); }

// A frame goes through a Hann window, a Fourier transform, triangular bands that are evenly spaced
// in mels, a logarithm and a cosine transform.
class Mfcc {
 public:
  Mfcc(const Frontend& settings, int sample_rate)
      : recipe_(settings.mfcc),
        window_(settings.window_samples(sample_rate)),
        cosines_(settings.width) {
    const auto samples = static_cast<int32_t>(window_.size());
    for (int32_t i = 0; i < samples; ++i) {
      window_[i] = 0.5 - 0.5 * std::cos(2 * fft::kPi * i / samples);
    }
    while (length_ < samples) length_ *= 2;
    twiddles_.resize(fft::real_twiddle_count(length_));
    fft::fill_real_twiddles(length_, fft::Direction::kForward, twiddles_.data());

    const double spacing = (mel(kHighestHertz) - mel(kLowestHertz)) / (kBands + 1);
    for (int32_t bin = 0; bin <= length_ / 2; ++bin) {
      const double hertz = static_cast<double>(bin) * sample_rate / length_;
      places_.push_back((mel(hertz) - mel(kLowestHertz)) / spacing - 1);
    }
    for (int k = 0; k < settings.width; ++k) {
      for (int band = 0; band < kBands; ++band) {
        cosines_[k][band] =
            std::sqrt(2.0 / kBands) * std::cos(fft::kPi * k * (band + 0.5) / kBands);
      }
    }
  }

  void append(const float* frame, double gain, std::vector<double>& coefficients) const {
    Bands bands = bands_of(frame, gain);
    for (double& band : bands) {
      band = std::log(std::max(band + recipe_.log_offset, recipe_.log_floor));
    }
    for (const Bands& cosines : cosines_) {
      coefficients.push_back(std::inner_product(bands.begin(), bands.end(), cosines.begin(), 0.0));
    }
  }

 private:
  Bands bands_of(const float* frame, double gain) const {
    std::vector<float> samples(length_);
    for (size_t i = 0; i < window_.size(); ++i) {
      samples[i] = static_cast<float>(double{frame[i]} * gain * window_[i]);
    }
    std::vector<float> bins(length_ + 2);
    fft::real_forward(length_, twiddles_.data(), samples.data(), length_, bins.data());

    // A bin is shared between the two bands whose peaks it lies between.
    Bands bands = {};
    for (size_t bin = 0; bin < places_.size(); ++bin) {
      const double magnitude = std::hypot(bins[2 * bin], bins[2 * bin + 1]);
      const auto below = static_cast<int>(std::floor(places_[bin]));
      for (int band = std::max(below, 0); band <= std::min(below + 1, kBands - 1); ++band) {
        bands[band] += magnitude * (1 - std::abs(places_[bin] - band));
      }
    }
    return bands;
  }

  MfccRecipe recipe_;
  std::vector<double> window_;
  int32_t length_ = 2;  // Of the transform.
  std::vector<float> twiddles_;
  std::vector<double> places_;  // Of each bin, on a scale where band K peaks at K.
  std::vector<Bands> cosines_;  // For each coefficient.
};

}  // namespace

Preprocessor mfcc_frontend(const Frontend& settings, int sample_rate, int frames_at_once) {
  if (sample_rate < 2 * kHighestHertz) {
    throw Error(fmt::format("--frontend {} needs a --sample-rate of at least {}", settings.name,
                            2 * kHighestHertz));
  }
  const size_t frame = settings.window_samples(sample_rate);
  Preprocessor frontend;
  frontend.name = "MFCC frontend";
  frontend.input.dims = {static_cast<int64_t>(frame)};
  frontend.output.type = Type::kFloat64;
  frontend.output.dims = {settings.width};
  frontend.run = [=](const Array& frames) {
    std::vector<float> samples(frames.count());
    std::memcpy(samples.data(), frames.bytes.data(), frames.bytes.size());
    const Mfcc mfcc(settings, sample_rate);
    std::vector<double> coefficients;
    const size_t clip_samples = frames_at_once * frame;
    for (size_t start = 0; start < samples.size(); start += clip_samples) {
      const float* clip = &samples[start];
      const double peak = *std::max_element(clip, clip + clip_samples);
      const double gain = settings.mfcc.scales_to_peak && peak > 0 ? 1 / peak : 1;
      for (size_t at = 0; at < clip_samples; at += frame) {
        mfcc.append(clip + at, gain, coefficients);
      }
    }
    return Array::of_reals(coefficients, {frames.dims[0], settings.width});
  };
  return frontend;
}

}  // namespace midge::host
