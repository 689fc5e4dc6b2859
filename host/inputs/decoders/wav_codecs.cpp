#include "inputs/decoders/wav_codecs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "inputs/decoders/gsm.h"

namespace midge::host {
namespace {

// The tags, as RFC 2361 lists them.
constexpr uint16_t kPcm = 0x01;
constexpr uint16_t kMicrosoftAdpcm = 0x02;
constexpr uint16_t kFloat = 0x03;
constexpr uint16_t kALaw = 0x06;
constexpr uint16_t kMuLaw = 0x07;
constexpr uint16_t kImaAdpcm = 0x11;
constexpr uint16_t kGsm = 0x31;
constexpr uint16_t kNmsAdpcm = 0x38;
constexpr uint16_t kG721 = 0x40;
constexpr uint16_t kMp3 = 0x55;

float from_16_bits(int sample) { return static_cast<float>(sample) / 32768; }
int to_16_bits(int64_t sample) {
  return static_cast<int>(std::clamp<int64_t>(sample, -32768, 32767));
}

void require(bool is_valid) {
  if (!is_valid) throw undecodable_recording("its header does not describe its samples");
}

// --- Codecs with a whole number of bytes for each sample.

template <class Decode>
Recording decode_each(const WavFormat& format, BinaryView data, size_t bytes, Decode decode) {
  const size_t count = data.size() / bytes;
  Mixer mixer(format.rate, static_cast<int>(format.channels), count / format.channels);
  for (size_t i = 0; i < count; ++i) mixer.add(decode(data.number(i * bytes, bytes)));
  return std::move(mixer).finish();
}

// A sample fills its bytes from the top. A single byte is unsigned.
Recording decode_pcm(const WavFormat& format, BinaryView data) {
  require(format.bits >= 1 && format.bits <= 32);
  // Home-made recorders often get the size of a block wrong, so it counts only in this one case.
  const bool padded = format.bits == 24 && format.block_bytes == 4 * format.channels;
  const size_t bytes = padded ? 4 : (format.bits + 7) / 8;
  return decode_each(format, data, bytes, [&](uint64_t stored) {
    require(!padded || stored % 256 == 0);
    if (bytes == 1) stored ^= 0x80;
    return static_cast<float>(static_cast<int32_t>(stored << (32 - 8 * bytes))) / 0x1p31F;
  });
}

template <class Real, class Bits>
float from_bits(uint64_t stored) {
  const auto bits = static_cast<Bits>(stored);
  Real real = 0;
  std::memcpy(&real, &bits, sizeof(real));
  return static_cast<float>(real);
}

Recording decode_float(const WavFormat& format, BinaryView data) {
  require(format.bits == 32 || format.bits == 64);
  return decode_each(format, data, format.bits / 8,
                     format.bits == 32 ? from_bits<float, uint32_t> : from_bits<double, uint64_t>);
}

// The two laws of G.711 are tiny floats: a sign, three bits of exponent and four of mantissa.
float from_a_law(uint64_t stored) {
  const auto code = static_cast<int>(stored ^ 0x55);
  const int exponent = code >> 4 & 7;
  const int mantissa = (code & 15) * 16 + 8;
  const int size = exponent == 0 ? mantissa : (256 + mantissa) << (exponent - 1);
  return from_16_bits(code >= 128 ? size : -size);
}

float from_mu_law(uint64_t stored) {
  constexpr int kBias = 132;
  const auto code = static_cast<int>(stored ^ 0xff);
  const int size = (((code & 15) * 8 + kBias) << (code >> 4 & 7)) - kBias;
  return from_16_bits(code >= 128 ? -size : size);
}

// --- Codecs that work in blocks. A block of ADPCM starts with each channel's state, and goes on
// with four bits for each sample: its distance from a prediction, in steps whose size adapts.

template <class Decode>
Recording decode_blocks(const WavFormat& format, BinaryView data, size_t least_bytes,
                        Decode decode) {
  require(format.block_bytes >= least_bytes);
  // Each of these codecs has over one sample for each byte, so this refuses nothing that fits.
  Mixer mixer(format.rate, static_cast<int>(format.channels), data.size() / format.channels);
  data.big_endian = false;
  for (; data.size() >= least_bytes; data = data.part(format.block_bytes)) {
    decode(data.part(0, format.block_bytes), mixer);
  }
  return std::move(mixer).finish();
}

struct ImaChannel {
  int sample;
  int step_index;

  void advance(int code) {
    static constexpr int16_t kSteps[] = {
        7,     8,     9,     10,    11,    12,    13,    14,    16,    17,    19,   21,    23,
        25,    28,    31,    34,    37,    41,    45,    50,    55,    60,    66,   73,    80,
        88,    97,    107,   118,   130,   143,   157,   173,   190,   209,   230,  253,   279,
        307,   337,   371,   408,   449,   494,   544,   598,   658,   724,   796,  876,   963,
        1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,  2272,  2499,  2749, 3024,  3327,
        3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,  9493, 10442, 11487,
        12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};
    step_index = std::clamp<int>(step_index, 0, std::size(kSteps) - 1);
    const int step = kSteps[step_index];
    const int size = code & 7;
    const int distance =
        size / 4 * step + size / 2 % 2 * (step / 2) + size % 2 * (step / 4) + step / 8;
    sample = to_16_bits(code >= 8 ? sample - distance : sample + distance);
    step_index += size < 4 ? -1 : 2 * (size - 3);
  }
};

// The channels take turns at 4 bytes: first their states, then 8 codes from the low bits up.
Recording decode_ima_adpcm(const WavFormat& format, BinaryView data) {
  require(format.bits == 4);
  const size_t turn_bytes = 4 * format.channels;
  return decode_blocks(format, data, turn_bytes, [&](BinaryView block, Mixer& mixer) {
    std::vector<ImaChannel> channels;
    for (size_t at = 0; at < turn_bytes; at += 4) {
      channels.push_back({block.i16(at), block.u8(at + 2)});
      mixer.add(from_16_bits(channels.back().sample));
    }
    for (size_t at = turn_bytes; at + turn_bytes <= block.size(); at += turn_bytes) {
      for (int shift = 0; shift < 32; shift += 4) {
        for (size_t i = 0; i < channels.size(); ++i) {
          channels[i].advance(static_cast<int>(block.u32(at + 4 * i) >> shift & 15));
          mixer.add(from_16_bits(channels[i].sample));
        }
      }
    }
  });
}

struct MicrosoftChannel {
  int64_t weight;  // Of `sample` in the prediction, in 256ths.
  int64_t earlier_weight;
  int64_t step;
  int sample;
  int earlier_sample;

  void advance(int code) {
    static constexpr int kGrowth[] = {230, 230, 230, 230, 307, 409, 512, 614, 768};  // In 256ths.
    const int steps = code >= 8 ? code - 16 : code;
    const int64_t predicted = (sample * weight + earlier_sample * earlier_weight) >> 8;
    earlier_sample = std::exchange(sample, to_16_bits(predicted + steps * step));
    step = std::clamp<int64_t>(step * kGrowth[std::abs(steps)] / 256, 16, INT32_MAX);
  }
};

// A block has each channel's choice of weights, then their steps, their second samples and their
// first. The channels then take turns at each code, from the high bits down.
Recording decode_microsoft_adpcm(const WavFormat& format, BinaryView data) {
  require(format.bits == 4);
  const size_t count = format.channels;
  const BinaryView weights = format.extension.part(4, 4 * format.extension.u16(2));
  return decode_blocks(format, data, 7 * count, [&](BinaryView block, Mixer& mixer) {
    std::vector<MicrosoftChannel> channels;
    for (size_t i = 0; i < count; ++i) {
      const BinaryView chosen = weights.part(4 * block.u8(i), 4);
      require(chosen.size() == 4);
      const auto field = [&](size_t index) { return block.i16(count + 2 * (index * count + i)); };
      channels.push_back({chosen.i16(0), chosen.i16(2), field(0), field(1), field(2)});
    }
    for (const auto& channel : channels) mixer.add(from_16_bits(channel.earlier_sample));
    for (const auto& channel : channels) mixer.add(from_16_bits(channel.sample));
    const BinaryView codes = block.part(7 * count);
    for (size_t i = 0; i < 2 * codes.size() / count * count; ++i) {
      channels[i % count].advance(codes.u8(i / 2) >> (i % 2 == 0 ? 4 : 0) & 15);
      mixer.add(from_16_bits(channels[i % count].sample));
    }
  });
}

Recording decode_gsm(const WavFormat& format, BinaryView data) {
  require(format.channels == 1 && format.block_bytes == GsmDecoder::kBlockBytes);
  GsmDecoder decoder;
  return decode_blocks(format, data, format.block_bytes, [&](BinaryView block, Mixer& mixer) {
    for (const int16_t sample : decoder.decode(block)) mixer.add(from_16_bits(sample));
  });
}

}  // namespace

Recording decode_wav_samples(const WavFormat& format, BinaryView data) {
  switch (format.tag) {
    case kPcm:
      return decode_pcm(format, data);
    case kFloat:
      return decode_float(format, data);
    case kALaw:
      return decode_each(format, data, 1, from_a_law);
    case kMuLaw:
      return decode_each(format, data, 1, from_mu_law);
    case kImaAdpcm:
      return decode_ima_adpcm(format, data);
    case kMicrosoftAdpcm:
      return decode_microsoft_adpcm(format, data);
    case kGsm:
      return decode_gsm(format, data);
    case kG721:
      throw undecodable_recording("midge does not read G.721");
    case kNmsAdpcm:
      throw undecodable_recording("midge does not read NMS ADPCM");
    case kMp3:
      throw undecodable_recording("midge does not read MP3");
    default:
      throw undecodable_recording(fmt::format("midge does not read format {:#06x}", format.tag));
  }
}

}  // namespace midge::host
