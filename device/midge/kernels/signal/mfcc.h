// From power spectra to mel-frequency cepstral coefficients (MFCCs): triangular bands that are
// evenly spaced in mels, a logarithm and a cosine transform.
//
// A frame takes only arithmetic that IEEE 754 defines to the bit, so every chip gives the same
// floats. The tables are worked out in double, and then rounded.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/family.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/core/work.h"
#include "midge/kernels/math/logarithm.h"
#include "midge/kernels/signal/fft.h"

namespace midge {

struct MelScale {
  int32_t bands;
  int32_t lowest_hertz;  // At least 0, and below the highest.
  int32_t highest_hertz;
  MIDGE_FIELDS(bands, lowest_hertz, highest_hertz)
};

// The tables of MelBands. The triangles' peaks cut the bins into stretches, one more than there are
// bands: a band rises over its own stretch, and falls over the next.
class MelTables {
 public:
  // TensorFlow's Mfcc operator starts half a bin above the lowest frequency, and tf.signal at it.
  enum class Start : uint8_t { kHalfABinAbove, kAtLowest };

  // Whether spectra of so many bins reach the highest frequency. The rest needs that.
  static bool reaches(const MelScale& scale, int32_t bins, int32_t sample_rate) {
    return sample_rate > 0 && bins > 1 && scale.highest_hertz / bin_width(bins, sample_rate) < bins;
  }

  MelTables(const MelScale& scale, int32_t bins, int32_t sample_rate, Start start)
      : bands_(scale.bands),
        bin_width_(bin_width(bins, sample_rate)),
        lowest_(mel_of(scale.lowest_hertz)),
        spacing_((mel_of(scale.highest_hertz) - lowest_) / (scale.bands + 1)),
        first_bin_(static_cast<int32_t>((start == Start::kAtLowest ? 1 : 1.5) +
                                        scale.lowest_hertz / bin_width_)),
        end_bin_(static_cast<int32_t>(scale.highest_hertz / bin_width_) + 1) {}

  // The bands take no bin from this one on.
  int32_t end_bin() const { return end_bin_; }
  static int32_t edge_count(const MelScale& scale) { return scale.bands + 2; }

  // The first bin of each stretch, and then the end of the last.
  void fill_edges(int32_t* edges) const {
    int32_t stretch = 0;
    for (int32_t bin = first_bin_; bin < end_bin_; ++bin) {
      for (const int32_t own = stretch_at(place_of(bin)); stretch <= own;) edges[stretch++] = bin;
    }
    while (stretch <= bands_ + 1) edges[stretch++] = end_bin_;
  }

  // For each bin below end_bin(), the share that goes to the band that falls over it.
  void fill_shares(float* shares) const {
    for (int32_t bin = 0; bin < end_bin_; ++bin) {
      const double place = place_of(bin);
      shares[bin] = bin < first_bin_ ? 0 : static_cast<float>(stretch_at(place) + 1 - place);
    }
  }

 private:
  static double bin_width(int32_t bins, int32_t rate) { return 0.5 * rate / (bins - 1); }
  static double mel_of(double hertz) { return 1127 * log1p(hertz / 700); }

  // On a scale where band K peaks at K + 1.
  double place_of(int32_t bin) const { return (mel_of(bin * bin_width_) - lowest_) / spacing_; }
  int32_t stretch_at(double place) const {
    return static_cast<int32_t>(clamp<double>(place, 0, bands_));
  }

  int32_t bands_;
  double bin_width_;  // In hertz.
  double lowest_;     // These two are in mels.
  double spacing_;
  int32_t first_bin_;
  int32_t end_bin_;
};

// For a sample rate that is only known when the model runs. `shares` has room for every bin.
struct MakeMelTables {
  struct Params {
    MelScale scale;
    int32_t bins;
    MIDGE_FIELDS(scale, bins)
  };

  static Outcome run(const Params& p, const int32_t* sample_rate, int32_t* edges, float* shares) {
    if (!MelTables::reaches(p.scale, p.bins, *sample_rate)) return Outcome::kOutsideDomain;
    const MelTables tables(p.scale, p.bins, *sample_rate, MelTables::Start::kHalfABinAbove);
    tables.fill_edges(edges);
    tables.fill_shares(shares);
    return Outcome::kDone;
  }
};

// For a kernel that makes each of its `rows` from the same row of the input.
struct SameRows : RowByRow {
  template <class Params>
  static RowCounts rows(const Params& p) {
    return {p.rows, p.rows};
  }
  template <class Params>
  static Part narrow(Params& p, Part rows) {
    p.rows = rows.count;
    return rows;
  }
};

// Takes each row of `bins` powers to `bands` sums of magnitudes.
struct MelBands : SameRows {
  struct Params {
    int32_t rows;
    int32_t bins;
    int32_t bands;
    MIDGE_FIELDS(rows, bins, bands)
  };

  static void run(const Params& p, const float* powers, const int32_t* edges, const float* shares,
                  float* output) {
    for (int32_t row = 0; row < p.rows; ++row, powers += p.bins) {
      float risen = 0;
      for (int32_t stretch = 0, bin = edges[0]; stretch <= p.bands; ++stretch) {
        float sum = risen;
        risen = 0;
        for (const int32_t end = edges[stretch + 1]; bin < end; ++bin) {
          const float magnitude = sqrtf(powers[bin]);
          const float falling = magnitude * shares[bin];
          sum += falling;
          risen += magnitude - falling;
        }
        if (stretch > 0) *output++ = sum;
      }
    }
  }

  static Work work(const Params& p) {
    return Work::of_rows(p.rows, p.bands).with(Work::kProducts, 2.0 * p.rows * p.bins);
  }
};

struct CepstraParams {
  int32_t rows;
  int32_t bands;
  int32_t coefficients;
  // A band's logarithm is that of max(band + offset, least). One of the two is above 0.
  float offset;
  float least;
  MIDGE_FIELDS(rows, bands, coefficients, offset, least)

  // The `least` of TensorFlow's Mfcc operator.
  static constexpr float kUsualLeast = 1e-12F;
};

// From a row of bands to its first coefficients. The scratch holds one row of logarithms.
struct CepstraKernel {
  using Params = CepstraParams;

  // A row of `bands` for each coefficient.
  static void fill_cosines(const Params& p, float* cosines) {
    const double scale = sqrt(2.0 / p.bands);
    for (int32_t k = 0; k < p.coefficients; ++k) {
      for (int32_t band = 0; band < p.bands; ++band) {
        *cosines++ = static_cast<float>(
            scale * fft::without_residue(cos(fft::kPi * k * (band + 0.5) / p.bands)));
      }
    }
  }

  static Work work(const Params& p) {
    return Work::of_sums(p.rows, p.coefficients, p.bands)
        .with(Work::kInputs, static_cast<double>(p.rows) * p.bands);
  }

 protected:
  static void transform(const Params& p, const float* bands, float gain, const float* cosines,
                        float* output, float* logs) {
    for (int32_t band = 0; band < p.bands; ++band)
      logs[band] = natural_log(greater(bands[band] * gain + p.offset, p.least));
    for (int32_t k = 0; k < p.coefficients; ++k) {
      float sum = 0;
      for (int32_t band = 0; band < p.bands; ++band) sum += logs[band] * *cosines++;
      output[k] = sum;
    }
  }
};

struct Cepstra : CepstraKernel, SameRows {
  static void run(const Params& p, const float* bands, const float* cosines, float* output,
                  float* scratch) {
    for (int32_t row = 0; row < p.rows; ++row, bands += p.bands, output += p.coefficients)
      transform(p, bands, 1, cosines, output, scratch);
  }
};

// The highest of some samples of PCM, where full scale is 1.
struct HighestSample {
  using Params = CountParams;

  static void run(const Params& p, const int16_t* samples, float* output) {
    int32_t peak = INT16_MIN;
    for (int32_t i = 0; i < p.count; ++i) peak = greater<int32_t>(peak, samples[i]);
    *output = static_cast<float>(peak) * integer_factor(1.0F / 32768);
  }
};

// The cepstra of a sound that has been divided by its highest sample. Bands grow in step with the
// sound, so it is enough to keep them and to divide late. They are in a ring as KeepFrame leaves
// it, where each row is followed by its frame's highest sample.
struct PeakCepstra : CepstraKernel {
  static void run(const Params& p, const float* ring, const int32_t* oldest, const float* cosines,
                  float* output, float* scratch) {
    const int32_t width = p.bands + 1;
    float peak = -1;
    for (int32_t row = 0; row < p.rows; ++row) peak = greater(peak, ring[row * width + p.bands]);
    const float gain = peak != 0 ? 1 / fabsf(peak) : 1;
    for (int32_t i = 0, row = *oldest; i < p.rows; ++i, output += p.coefficients) {
      transform(p, ring + row * width, gain, cosines, output, scratch);
      if (++row == p.rows) row = 0;
    }
  }
};

MIDGE_HEADER_OF(MakeMelTables, MelBands, Cepstra, HighestSample, PeakCepstra)

}  // namespace midge
