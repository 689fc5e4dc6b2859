// One frame of TFLM's micro frontend, which is mostly the kernels of the signal operators.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/core/work.h"
#include "midge/kernels/signal/audio_features.h"
#include "midge/kernels/signal/fourier.h"

namespace midge {

// Follows AutoScale, for a quirk of the frontend that the test of clipped sound pins: -32768 does
// not count towards a frame's peak, and so wraps when the frame is shifted.
struct RescaleClipped {
  using Params = CountParams;

  static void run(const Params& p, int16_t* frame, int32_t* shift) {
    if (*shift != 0) return;
    uint32_t any = 0;
    for (int32_t i = 0; i < p.count; ++i) {
      any |= audio::magnitude_bits(frame + i, 1) & INT16_MAX;
      if (any > INT16_MAX / 2) return;
    }
    *shift = any != 0 ? audio::spare_bits_of(any) : 15;
    const int32_t factor = int32_t{1} << *shift;
    for (int32_t i = 0; i < p.count; ++i) frame[i] = static_cast<int16_t>(frame[i] * factor);
  }

  // Most frames have been shifted, and return at once.
  static Work work(const Params& /*p*/) { return {}; }
};

// From each channel's energy to its feature. Unlike in the signal operators, the last two stages
// are optional, and a feature has all 16 bits.
struct MicroChannels {
  struct Params {
    int32_t channels;
    audio::NoiseFilter noise_filter;
    bool controls_gain;
    int32_t gain_shift;
    int32_t correction_bits;  // The left shift that undoes the scaling of the FFT and the filters.
    uint32_t log_scale;       // 0 for no logarithm.
    MIDGE_FIELDS(channels, noise_filter, controls_gain, gain_shift, correction_bits, log_scale)
  };

  static void run(const Params& p, const uint64_t* sums, const int32_t* shift, const int16_t* gains,
                  uint16_t* features, uint32_t* noise) {
    for (int32_t i = 0; i < p.channels; ++i) {
      uint32_t value = p.noise_filter.subtract(i, audio::square_root(sums[i]) >> *shift, noise[i]);
      if (p.controls_gain)
        value = audio::normalize(value, audio::gain_for(noise[i], gains), p.gain_shift);
      if (p.log_scale != 0) {
        value = value << greater<int32_t>(p.correction_bits, 0) >>
                greater<int32_t>(-p.correction_bits, 0);
        value = audio::scaled_log(value, p.log_scale);
      }
      features[i] = static_cast<uint16_t>(lesser<uint32_t>(value, UINT16_MAX));
    }
  }

  // The root, the noise, the gain and the logarithm each take about five products.
  static Work work(const Params& p) {
    return Work::of_rows(1, p.channels).with(Work::kProducts, 20.0 * p.channels);
  }
};

// A feature as micro_speech and ESPHome store it for an int8 model, whatever its exact scale.
struct MicroFeatureByte {
  int8_t operator()(uint16_t feature) const {
    constexpr int32_t kFullScale = 666;  // 25.6 * 26
    return saturate<int8_t>((int32_t{feature} * 256 + kFullScale / 2) / kFullScale - 128);
  }
};

struct MicroFrontend : MicroChannels::Params {
  static constexpr int32_t kWeightBits = 12;  // Of fraction, in the window and in the filters.

  int32_t window_size;
  int32_t fft_length;
  int32_t first_bin;  // The filters take those from this one, up to the next.
  int32_t end_bin;

  int32_t bins() const { return fft_length / 2 + 1; }

  // Calls steps.add<Kernel>(params, operands...) for each step from a.samples to a.features. TFLM's
  // API has pointers in `a` and runs each step at once, and the compiler makes a list of them.
  template <class Arrays, class Steps>
  void add_steps(const Arrays& a, Steps& steps) const {
    steps.template add<WindowFrames>({1, window_size, kWeightBits}, a.samples, a.window, a.frame);
    steps.template add<AutoScale>({window_size}, a.frame, a.frame, a.shift);
    steps.template add<RescaleClipped>({window_size}, a.frame, a.shift);
    steps.template add<RealFft<int16_t>>({1, window_size, fft_length}, a.frame, a.twiddles,
                                         a.spectrum);
    steps.template add<BinEnergies>({bins(), first_bin, end_bin}, a.spectrum, a.energies);
    steps.template add<TriangleFilters>({bins(), channels}, a.energies, a.falling, a.rising,
                                        a.first_bins, a.first_bins, a.widths, a.sums);
    steps.template add<MicroChannels>(*this, a.sums, a.shift, a.gains, a.features, a.noise);
  }
};

MIDGE_HEADER_OF(RescaleClipped, MicroChannels, MicroFeatureByte)

}  // namespace midge
