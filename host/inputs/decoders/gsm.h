#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "inputs/decoders/binary_view.h"

namespace midge::host {

// The full-rate speech codec of ETSI's GSM 06.10, as a WAV file packs it. Section 4.3 of that
// standard fixes every rounding, so the samples are those of any other decoder.
class GsmDecoder {
 public:
  static constexpr size_t kBlockBytes = 65;
  static constexpr size_t kFrameSamples = 160;
  using Samples = std::array<int16_t, 2 * kFrameSamples>;

  // Takes the file's blocks in order. Each is two frames.
  Samples decode(BinaryView block);

 private:
  class Fields;
  static constexpr size_t kOrder = 8;
  static constexpr size_t kLongestLag = 120;
  using Coefficients = std::array<int, kOrder>;

  void decode_frame(Fields& fields, int16_t* samples);
  void decode_excitation(Fields& fields, size_t start);
  int filter(const Coefficients& reflections, int excitation);

  // The end of the last frame's excitation, and then this frame's.
  std::array<int, kLongestLag + kFrameSamples> excitation_ = {};
  size_t lag_ = 40;
  Coefficients last_ratios_ = {};
  std::array<int, kOrder + 1> lattice_ = {};
  int last_sample_ = 0;
};

}  // namespace midge::host
