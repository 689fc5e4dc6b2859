// AudioSpectrogram and Mfcc, the custom operators that stock LiteRT has.
#include "midge/kernels/signal/mfcc.h"

#include "midge/kernels/signal/spectrogram.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/tuned.h"
#include "midge/ops/signal/signal.h"
#include "midge/ops/signal/twiddles.h"

namespace midge {
namespace {

// A load works out a cosine or a logarithm for each sample of the window, for each bin, and for
// each band of each coefficient.
constexpr int32_t kLongestWindow = 1 << 16;
constexpr int32_t kMostBands = 1 << 10;

// LiteRT reads the two frequencies as integers too.
Status read_mel_scale(Node& node, MelScale& scale) {
  MIDGE_TRY(read_option(node, "filterbank_channel_count", 1, kMostBands, scale.bands));
  MIDGE_TRY(read_option(node, "lower_frequency_limit", 0, INT32_MAX - 1, scale.lowest_hertz));
  return read_option(node, "upper_frequency_limit", scale.lowest_hertz + 1, INT32_MAX,
                     scale.highest_hertz);
}

Status make_mel_tables(Node& node, const MelScale& scale, int32_t bins, Memory& edges,
                       Memory& shares) {
  const Operand rate = node.input(1);
  MIDGE_TRY(node.expect_type(Type::kInt32, rate));
  MIDGE_REQUIRE(rate.count() == 1, node.bad_shape(rate));
  if (!rate.is_constant()) {
    edges = node.scratch(int64_t{sizeof(int32_t)} * MelTables::edge_count(scale));
    shares = node.scratch(int64_t{sizeof(float)} * bins);
    return node.emit<MakeMelTables>({scale, bins}, rate, edges, shares);
  }
  const auto hertz = rate.value<int32_t>(0);
  MIDGE_REQUIRE(hertz > 0, node.bad_value(rate, hertz));
  MIDGE_REQUIRE(MelTables::reaches(scale, bins, hertz),
                node.unsupported("Its upper_frequency_limit is above half the sample rate, where "
                                 "LiteRT gives only zeros. Lower the limit."));
  const MelTables tables(scale, bins, hertz, MelTables::Start::kHalfABinAbove);
  edges = node.table<int32_t>(MelTables::edge_count(scale),
                              [&](int32_t* table) { tables.fill_edges(table); });
  shares = node.table<float>(tables.end_bin(), [&](float* table) { tables.fill_shares(table); });
  return Status::kOk;
}

}  // namespace

template <class>
Status prepare_audio_spectrogram(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(Type::kFloat32, input));
  MIDGE_TRY(node.expect_rank(input, 2));
  SpectrogramParams p = {};
  MIDGE_TRY(read_option(node, "window_size", 2, kLongestWindow, p.window));
  MIDGE_TRY(read_option(node, "stride", 1, INT32_MAX, p.stride));
  p.channels = input.dim(1);
  p.samples = input.dim(0);
  p.frames = p.samples < p.window ? 0 : 1 + (p.samples - p.window) / p.stride;
  p.length = SpectrogramParams::length_for(p.window);
  p.bins = p.length / 2 + 1;
  p.squared = CustomOptions(node.custom_options()).integer("magnitude_squared") != 0;
  MIDGE_TRY(define_as(node, output, Type::kFloat32, Shape::of(p.channels, p.frames, p.bins)));
  if (output.count() == 0) return Status::kOk;

  const Memory weights =
      node.table<float>(p.window, [&](float* table) { fill_hann_window(p.window, 1, table); });
  const Memory twiddles = real_twiddles<float>(node, p.length, fft::Direction::kForward);
  return emit_tuned<Spectrogram<float>>(node, p, input, weights, twiddles, output,
                                        node.scratch(int64_t{sizeof(float)} * p.scratch_floats()));
}

template <class>
Status prepare_mfcc(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(Type::kFloat32, input));
  MIDGE_TRY(node.expect_rank(input, 3));
  const int32_t bins = input.dim(2);
  MIDGE_REQUIRE(bins > 1 && bins <= kLongestWindow, node.bad_shape(input));
  MelScale scale = {};
  MIDGE_TRY(read_mel_scale(node, scale));
  CepstraParams p = {input.count() / bins, scale.bands, 0, 0, CepstraParams::kUsualLeast};
  MIDGE_TRY(read_option(node, "dct_coefficient_count", 1, p.bands, p.coefficients));
  MIDGE_TRY(define_as(node, output, Type::kFloat32, with_last_axes(input, 1, p.coefficients)));

  Memory edges;
  Memory shares;
  MIDGE_TRY(make_mel_tables(node, scale, bins, edges, shares));
  const int64_t row_bytes = int64_t{sizeof(float)} * p.bands;
  const Memory bands = node.scratch(row_bytes * p.rows);
  MIDGE_TRY(node.emit<MelBands>({p.rows, bins, p.bands}, input, edges, shares, bands));
  const Memory cosines = node.table<float>(p.coefficients * p.bands,
                                           [&](float* table) { Cepstra::fill_cosines(p, table); });
  return node.emit<Cepstra>(p, bands, cosines, output, node.scratch(row_bytes));
}

}  // namespace midge

#define MIDGE_THIS_IS_mfcc 1
#include "midge/ops/common/instantiate.inc"
