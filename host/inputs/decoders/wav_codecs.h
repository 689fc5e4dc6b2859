// The ways in which a WAV file can store its samples.
#pragma once

#include <cstdint>

#include "inputs/decoders/binary_view.h"
#include "inputs/decoders/mixer.h"

namespace midge::host {

// The chunk "fmt ".
struct WavFormat {
  uint16_t tag = 0;
  size_t channels = 0;  // At least 1.
  uint32_t rate = 0;
  size_t block_bytes = 0;
  size_t bits = 0;
  BinaryView extension;  // What the codec adds.
};

// Decodes the chunk "data". Throws Error, naming the codec, if it is one that midge does not read.
Recording decode_wav_samples(const WavFormat& format, BinaryView data);

}  // namespace midge::host
