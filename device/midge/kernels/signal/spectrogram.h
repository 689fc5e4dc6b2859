// The spectra of overlapping frames of sound, one frame at a time, so that neither the frames nor
// their complex bins ever exist all at once.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/kernels/core/family.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/core/work.h"
#include "midge/kernels/signal/fourier.h"

namespace midge {

struct SpectrogramParams {
  int32_t channels;  // Side by side in the input, and one after another in the output.
  int32_t frames;
  int32_t samples;  // These three count those of one channel.
  int32_t window;
  int32_t stride;
  int32_t length;  // Of the transform.
  int32_t bins;    // How many of the lowest are wanted.
  bool squared;    // Whether the output has powers, and not magnitudes.
  MIDGE_FIELDS(channels, frames, samples, window, stride, length, bins, squared)

  // The least power of two that holds a frame of at least two samples.
  static constexpr int32_t length_for(int32_t samples) {
    return samples <= 2 ? 2 : 2 * length_for((samples + 1) / 2);
  }

  int32_t scratch_floats() const { return window + length + 2; }
};

// The periodic form of Hann's window, times `gain`.
inline void fill_hann_window(int32_t size, double gain, float* weights) {
  for (int32_t i = 0; i < size; ++i)
    weights[i] = static_cast<float>(gain * (0.5 - 0.5 * cos(2 * fft::kPi * i / size)));
}

// Fft is RealFft<float> or a variant of it.
template <class Sample, class Fft = RealFft<float>>
struct Spectrogram : RowByRow {
  using Params = SpectrogramParams;

  static void run(const Params& p, const Sample* input, const float* weights, const float* twiddles,
                  float* output, float* scratch) {
    float* const bins = scratch + p.window;
    for (int32_t channel = 0; channel < p.channels; ++channel) {
      for (int32_t frame = 0; frame < p.frames; ++frame) {
        const Sample* samples = input + (frame * p.stride * p.channels + channel);
        for (int32_t i = 0; i < p.window; ++i)
          scratch[i] = static_cast<float>(samples[i * p.channels]) * weights[i];
        Fft::run({1, p.window, p.length}, scratch, twiddles, bins);
        for (int32_t i = 0; i < 2 * p.bins; i += 2) {
          const float power = bins[i] * bins[i] + bins[i + 1] * bins[i + 1];
          *output++ = p.squared ? power : sqrtf(power);
        }
      }
    }
  }

  // A row of the input is a sample, and one of the output a frame.
  static RowCounts rows(const Params& p) {
    return p.channels == 1 ? RowCounts{p.samples, p.frames} : RowCounts{};
  }
  static Part narrow(Params& p, Part frames) {
    p.frames = frames.count;
    p.samples = (frames.count - 1) * p.stride + p.window;
    return {frames.first * p.stride, p.samples};
  }

  // At each level of the FFT, a value is loaded, multiplied, added and stored.
  static Work work(const Params& p) {
    const double frames = static_cast<double>(p.channels) * p.frames;
    return Work::of_rows(frames, p.bins)
        .with(Work::kInputs, frames * p.window)
        .with(Work::kProducts, 4 * frames * p.length * log2(p.length));
  }
};

MIDGE_HEADER_OF(Spectrogram)

}  // namespace midge
