// A spectrogram on the real FFT of a target's Passes.
#pragma once

#include "midge/kernels/drivers/real_fft.h"
#include "midge/kernels/signal/spectrogram.h"

namespace midge::drivers {

template <class Sample, class Passes>
struct Spectrogram : midge::Spectrogram<Sample, RealFft<Passes>> {
  static constexpr Isa kIsa = Passes::kIsa;

  static bool accepts(const SpectrogramParams& p) {
    return RealFft<Passes>::accepts({1, p.window, p.length});
  }
};

MIDGE_HEADER_OF(Spectrogram)

}  // namespace midge::drivers
