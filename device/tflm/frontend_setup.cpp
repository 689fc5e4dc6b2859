// The audio frontend's tables. They are worked out in float and in TFLM's order of operations,
// since a last bit can change a weight.
#include <math.h>
#include <stdlib.h>

#include "frontend_pipeline.h"
#include "message.h"
#include "midge/kernels/math/logarithm.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/signal/fft.h"
#include "tensorflow/lite/experimental/microfrontend/lib/frontend_util.h"

namespace midge::tflm {
namespace {

constexpr int32_t kMostWindowSamples = 1 << 15;  // So that an int16_t counts the bins.
constexpr int32_t kMostChannels = 1 << 12;
constexpr uint8_t kNoiseFractionBits = 14;
constexpr int32_t kRatioFractionBits = 12;

bool is_fraction(float value) { return value >= 0 && value <= 1; }
bool is_shift(int32_t bits) { return bits >= 0 && bits < 32; }

int16_t as_weight(float fraction) {
  return static_cast<int16_t>(floorf(fraction * (1 << FrontendPipeline::kWeightBits) + 0.5F));
}

// Models were trained with the weights that glibc's logarithm gives.
float mel_of(float hertz) { return 1127.0F * log_of_one_plus(hertz / 700.0F); }

// Each of the next three returns null, or how to mend the configuration.

const char* choose_sizes(const FrontendConfig& config, int sample_rate, FrontendPipeline& p) {
  const auto samples_in = [=](size_t milliseconds) {
    return saturate<int32_t>(static_cast<int64_t>(lesser<size_t>(milliseconds, INT32_MAX)) *
                             sample_rate / 1000);
  };
  p.window_size = samples_in(config.window.size_ms);
  p.step = samples_in(config.window.step_size_ms);
  p.channels = config.filterbank.num_channels;
  if (p.window_size < 2 || p.window_size > kMostWindowSamples)
    return "Choose window.size_ms and the sample rate for 2 to 32768 samples.";
  if (p.step < 1 || p.step > p.window_size)
    return "Make window.step_size_ms at least one sample, and at most window.size_ms.";
  if (p.channels < 1 || p.channels > kMostChannels)
    return "Make filterbank.num_channels 1 to 4096.";
  const int32_t length_bits = audio::bit_length(p.window_size - 1);
  p.fft_length = int32_t{1} << length_bits;
  p.correction_bits = length_bits - p.kWeightBits / 2;
  return nullptr;
}

const char* choose_scaling(const FrontendConfig& config, FrontendPipeline& p) {
  const NoiseReductionConfig& noise = config.noise_reduction;
  if (!is_shift(noise.smoothing_bits) || !is_fraction(noise.even_smoothing) ||
      !is_fraction(noise.odd_smoothing) || !is_fraction(noise.min_signal_remaining)) {
    return "In noise_reduction, make smoothing_bits 0 to 31 and the other fields 0 to 1.";
  }
  constexpr uint32_t kOne = uint32_t{1} << kNoiseFractionBits;
  const auto even = static_cast<uint32_t>(noise.even_smoothing * kOne);
  const auto odd = static_cast<uint32_t>(noise.odd_smoothing * kOne);
  p.noise_filter = {{even, odd},
                    {kOne - even, kOne - odd},
                    static_cast<uint32_t>(noise.min_signal_remaining * kOne),
                    kNoiseFractionBits,
                    static_cast<uint8_t>(noise.smoothing_bits),
                    false};

  if (config.log_scale.enable_log != 0) {
    if (!is_shift(config.log_scale.scale_shift)) return "Make log_scale.scale_shift 0 to 31.";
    p.log_scale = uint32_t{1} << config.log_scale.scale_shift;
  }

  const PcanGainControlConfig& gain = config.pcan_gain_control;
  p.controls_gain = gain.enable_pcan != 0;
  if (!p.controls_gain) return nullptr;
  if (!is_shift(gain.gain_bits) || !(gain.offset >= 0) || !(gain.strength >= 0))
    return "In pcan_gain_control, make gain_bits 0 to 31 and the other fields at least 0.";
  p.gain_shift = gain.gain_bits - p.correction_bits - kRatioFractionBits;
  if (p.gain_shift < 0) return "Raise pcan_gain_control.gain_bits, or shorten the window.";
  if (!is_shift(noise.smoothing_bits - p.correction_bits))
    return "noise_reduction.smoothing_bits does not suit this window. Try 10.";
  return nullptr;
}

// The filters' peaks are evenly spaced in mels, and cut the bins into bands.
const char* fill_filters(const FilterbankConfig& config, int sample_rate, FrontendPipeline& p) {
  constexpr const char* kBadLimits =
      "Make 0 <= filterbank.lower_band_limit < upper_band_limit < half the sample rate.";
  const float nyquist = 0.5F * static_cast<float>(sample_rate);
  const float lower = config.lower_band_limit;
  if (!(lower >= 0 && lower < config.upper_band_limit && lower < nyquist)) return kBadLimits;
  const float hertz_per_bin = nyquist / static_cast<float>(p.bins() - 1);
  const float lowest = mel_of(lower);
  const float spacing =
      (mel_of(config.upper_band_limit) - lowest) / static_cast<float>(p.channels + 1);

  auto bin = static_cast<int32_t>(1.5F + lower / hertz_per_bin);
  p.first_bin = bin;
  float bottom = lowest;
  for (int32_t band = 0; band <= p.channels; ++band) {
    const float top = lowest + spacing * static_cast<float>(band + 1);
    p.first_bins[band] = static_cast<int16_t>(bin);
    for (; bin < p.bins(); ++bin) {
      const float mel = mel_of(static_cast<float>(bin) * hertz_per_bin);
      if (mel > top) break;
      const float share = top > bottom ? (top - mel) / (top - bottom) : 0;
      p.falling[bin] = as_weight(share);
      p.rising[bin] = as_weight(1.0F - share);
    }
    p.widths[band] = static_cast<int16_t>(bin - p.first_bins[band]);
    bottom = top;
  }
  p.end_bin = bin;
  return bin < p.bins() ? nullptr : kBadLimits;
}

void fill_hann_window(FrontendPipeline& p) {
  const float turn = static_cast<float>(fft::kPi) * 2.0F / static_cast<float>(p.window_size);
  for (int32_t i = 0; i < p.window_size; ++i)
    p.window[i] = as_weight(0.5F - 0.5F * real::cos(turn * (static_cast<float>(i) + 0.5F)));
}

// For each octave of noise, the parabola through its ends and its middle; see audio::gain_for().
void fill_gains(const PcanGainControlConfig& config, FrontendPipeline& p) {
  const auto power_of_2 = [](int32_t bits) { return static_cast<float>(uint32_t{1} << bits); };
  const auto gain_at = [&](uint32_t noise) -> int32_t {
    const float level =
        static_cast<float>(noise) / power_of_2(p.noise_filter.noise_bits - p.correction_bits);
    const float gain =
        power_of_2(config.gain_bits) * real::pow(level + config.offset, -config.strength);
    return static_cast<int32_t>(lesser<float>(gain + 0.5F, INT16_MAX));
  };
  p.gains[0] = static_cast<int16_t>(gain_at(0));
  p.gains[1] = static_cast<int16_t>(gain_at(1));
  for (int32_t octave = 1; octave < 32; ++octave) {
    const uint32_t start = uint32_t{1} << octave;
    const int32_t first = gain_at(start);
    const int32_t half_way = gain_at(start + start / 2) - first;
    const int32_t whole_way = gain_at(octave < 31 ? 2 * start : UINT32_MAX) - first;
    const int32_t linear = 4 * half_way - whole_way;
    int16_t* coefficients = p.gains + (4 * octave - 2);
    coefficients[0] = static_cast<int16_t>(first);
    coefficients[1] = static_cast<int16_t>(linear);
    coefficients[2] = static_cast<int16_t>(whole_way - linear);
  }
}

// Gives the size of the whole block. With a block, also points the arrays into it.
size_t lay_out(FrontendPipeline& p, uint8_t* block) {
  size_t used = round_up<size_t>(sizeof(p), alignof(uint64_t));
  const auto place = [&](auto*& array, int32_t count) {
    if (block != nullptr) array = reinterpret_cast<decltype(&*array)>(block + used);
    used += count * sizeof(*array);
  };
  // The widest come first, which keeps all of them aligned.
  place(p.sums, p.channels);
  place(p.energies, p.bins());
  place(p.noise, p.channels);
  place(p.shift, 1);
  place(p.window, p.window_size);
  place(p.twiddles, fft::real_twiddle_count(p.fft_length));
  place(p.falling, p.bins());
  place(p.rising, p.bins());
  place(p.first_bins, p.channels + 1);
  place(p.widths, p.channels + 1);
  place(p.gains, p.controls_gain ? audio::kGainTableSize : 0);
  place(p.samples, p.window_size);
  place(p.frame, p.window_size);
  place(p.spectrum, 2 * p.bins());
  place(p.features, p.channels);
  return used;
}

const char* populate(const FrontendConfig& config, int sample_rate, FrontendState& state) {
  FrontendPipeline plan = {};
  if (const char* advice = choose_sizes(config, sample_rate, plan)) return advice;
  if (const char* advice = choose_scaling(config, plan)) return advice;
  state.pipeline = calloc(1, lay_out(plan, nullptr));
  if (state.pipeline == nullptr) return "The heap is full. Enlarge it, or shorten the window.";

  auto& p = *static_cast<FrontendPipeline*>(state.pipeline) = plan;
  lay_out(p, static_cast<uint8_t*>(state.pipeline));
  state.filterbank.num_channels = p.channels;
  state.noise_reduction.estimate = p.noise;
  fill_hann_window(p);
  fft::fill_real_twiddles(p.fft_length, fft::Direction::kForward, p.twiddles);
  if (p.controls_gain) fill_gains(config.pcan_gain_control, p);
  return fill_filters(config.filterbank, sample_rate, p);
}

}  // namespace
}  // namespace midge::tflm

void FrontendFillConfigWithDefaults(FrontendConfig* config) {
  config->window = {25, 10};
  config->filterbank = {32, 7500.0F, 125.0F, 7};
  config->noise_reduction = {10, 0.025F, 0.06F, 0.05F};
  config->pcan_gain_control = {0, 0.95F, 80.0F, 21};
  config->log_scale = {1, 6};
}

int FrontendPopulateState(const FrontendConfig* config, FrontendState* state, int sample_rate) {
  *state = {};
  const char* advice = midge::tflm::populate(*config, sample_rate, *state);
  if (advice == nullptr) return 1;
  FrontendFreeStateContents(state);
  midge::tflm::report(nullptr, [&](midge::TextWriter& out) {
    out << "FrontendPopulateState() failed. " << advice << "\n";
  });
  return 0;
}

void FrontendFreeStateContents(FrontendState* state) {
  free(state->pipeline);
  *state = {};
}
