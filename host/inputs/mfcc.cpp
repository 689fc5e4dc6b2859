#include "inputs/mfcc.h"

#include <fmt/core.h>

#include "inputs/frontend_builder.h"
#include "midge/error.h"
#include "midge/kernels/signal/mfcc.h"
#include "midge/kernels/signal/spectrogram.h"

namespace midge::host {
namespace {

constexpr MelScale kScale = {/*bands=*/40, /*lowest_hertz=*/20, /*highest_hertz=*/4000};

// The steps from a frame of PCM to `bands`.
void add_bands(FrontendBuilder& builder, int32_t window, int sample_rate, MelTables::Start start,
               const ProgramMemory& bands) {
  const int32_t length = SpectrogramParams::length_for(window);
  const MelTables tables(kScale, length / 2 + 1, sample_rate, start);
  SpectrogramParams p = {};
  p.channels = p.frames = 1;
  p.samples = p.window = p.stride = window;
  p.length = length;
  p.bins = tables.end_bin();
  p.squared = true;
  const ProgramMemory weights = builder.table<float>(
      window, [&](float* table) { fill_hann_window(window, 1.0 / 32768, table); });
  const ProgramMemory twiddles = builder.table<float>(
      fft::real_twiddle_count(length),
      [&](float* table) { fft::fill_real_twiddles(length, fft::Direction::kForward, table); });
  const ProgramMemory powers = builder.buffer<float>(p.bins);
  builder.add<Spectrogram<int16_t>>(p, builder.samples(), weights, twiddles, powers,
                                    builder.buffer<float>(p.scratch_floats()));

  const ProgramMemory edges = builder.table<int32_t>(
      MelTables::edge_count(kScale), [&](int32_t* table) { tables.fill_edges(table); });
  const ProgramMemory shares =
      builder.table<float>(p.bins, [&](float* table) { tables.fill_shares(table); });
  builder.add<MelBands>({1, p.bins, kScale.bands}, powers, edges, shares, bands);
}

ProgramMemory cosines_for(FrontendBuilder& builder, const CepstraParams& p) {
  return builder.table<float>(static_cast<size_t>(p.coefficients) * p.bands,
                              [&](float* table) { Cepstra::fill_cosines(p, table); });
}

// Arm's training code uses the operators AudioSpectrogram and Mfcc as they come.
FrontendProgram as_the_operators(FrontendBuilder& builder, const Frontend& settings,
                                 int sample_rate) {
  const ProgramMemory bands = builder.buffer<float>(kScale.bands);
  add_bands(builder, settings.window_samples(sample_rate), sample_rate,
            MelTables::Start::kHalfABinAbove, bands);
  const CepstraParams p = {1, kScale.bands, settings.width, 0, CepstraParams::kUsualLeast};
  const ProgramMemory cosines = cosines_for(builder, p);
  const ProgramMemory features = builder.buffer<float>(settings.width);
  builder.add<Cepstra>(p, bands, cosines, features, builder.buffer<float>(kScale.bands));
  return builder.finish(builder.keep(builder.stored(features)));
}

// As get_dataset.py of MLPerf Tiny's keyword_spotting, which uses tf.signal.
FrontendProgram scaled_to_peak(FrontendBuilder& builder, const Frontend& settings, int sample_rate,
                               size_t frames) {
  const int32_t window = settings.window_samples(sample_rate);
  const ProgramMemory row = builder.buffer<float>(kScale.bands + 1);
  const uint32_t band_bytes = sizeof(float) * kScale.bands;
  add_bands(builder, window, sample_rate, MelTables::Start::kAtLowest,
            {row.storage, row.id, 0, band_bytes});
  builder.add<HighestSample>({window}, builder.samples(),
                             ProgramMemory{row.storage, row.id, band_bytes, sizeof(float)});
  const FrontendBuilder::Ring ring = builder.keep(row);

  const CepstraParams p = {static_cast<int32_t>(frames), kScale.bands, settings.width,
                           /*offset=*/1e-6F, /*least=*/0};
  const ProgramMemory cosines = cosines_for(builder, p);
  const ProgramMemory features = builder.buffer<float>(frames * settings.width);
  builder.add<PeakCepstra>(p, ring.frames, ring.oldest, cosines, features,
                           builder.buffer<float>(kScale.bands));
  return builder.finish({builder.stored(features), {}});
}

}  // namespace

FrontendProgram mfcc_frontend(const Frontend& settings, int sample_rate, const Framing& framing,
                              const FeatureForm& form) {
  if (sample_rate < 2 * kScale.highest_hertz) {
    throw Error(fmt::format("--frontend {} needs a --sample-rate of at least {}", settings.name,
                            2 * kScale.highest_hertz));
  }
  FrontendBuilder builder(framing, form);
  return settings.features == Features::kMfcc
             ? as_the_operators(builder, settings, sample_rate)
             : scaled_to_peak(builder, settings, sample_rate, framing.frames);
}

}  // namespace midge::host
