#include "inputs/decoders/gsm.h"

#include <algorithm>
#include <cstdlib>

namespace midge::host {
namespace {

constexpr size_t kSubframeSamples = 40;

int saturated(int value) { return std::clamp(value, -32768, 32767); }

// `fraction` is in 32768ths.
int scaled(int value, int fraction) { return saturated((value * fraction + 16384) >> 15); }

// A frame's filter takes over from the last one's in three steps, so that the change makes no
// click.
int blended_ratio(int last, int next, size_t sample) {
  if (sample < 13) return (last >> 2) + (next >> 2) + (last >> 1);
  if (sample < 27) return (last >> 1) + (next >> 1);
  if (sample < 40) return (last >> 2) + (next >> 2) + (next >> 1);
  return next;
}

// Three straight lines stand for the curve from a log-area ratio to a reflection coefficient.
int reflection_of(int ratio) {
  const int size = saturated(std::abs(ratio));
  const int reflection = size < 11059   ? 2 * size
                         : size < 20070 ? size + 11059
                                        : saturated(size / 4 + 26112);
  return ratio < 0 ? -reflection : reflection;
}

// `loudest` is a small float, with three bits of mantissa. `code` picks one of eight levels below
// it.
int pulse_of(int loudest, int code) {
  int exponent = std::max(loudest / 8 - 1, 0);
  int mantissa = loudest - 8 * exponent;
  for (; mantissa < 8; --exponent) mantissa = 2 * mantissa + 1;
  const int shift = 6 - exponent;
  const int level = scaled((2 * code - 7) * 4096, 2048 * (mantissa + 1) - 1);
  return saturated(level + (1 << shift) / 2) >> shift;
}

}  // namespace

// A block's numbers, which follow each other from the lowest bit of its first byte upwards.
class GsmDecoder::Fields {
 public:
  explicit Fields(BinaryView block) : block_(block) {}

  int next(int bits) {
    int value = 0;
    for (int i = 0; i < bits; ++i, ++at_) value |= (block_.u8(at_ / 8) >> at_ % 8 & 1) << i;
    return value;
  }

 private:
  BinaryView block_;
  size_t at_ = 0;
};

GsmDecoder::Samples GsmDecoder::decode(BinaryView block) {
  Fields fields(block);
  Samples samples = {};
  decode_frame(fields, samples.data());
  decode_frame(fields, samples.data() + kFrameSamples);
  return samples;
}

void GsmDecoder::decode_frame(Fields& fields, int16_t* samples) {
  // The standard's tables 4.1 and 4.2.
  constexpr Coefficients kBits = {6, 6, 5, 5, 4, 4, 3, 3};
  constexpr Coefficients kOffsets = {0, 0, 2048, -2560, 94, -1792, -341, -1144};
  constexpr Coefficients kSteps = {13107, 13107, 13107, 13107, 19223, 17476, 31454, 29708};
  constexpr int kDeemphasis = 28180;

  Coefficients ratios = {};
  for (size_t i = 0; i < kOrder; ++i) {
    const int code = fields.next(kBits[i]) - (1 << kBits[i]) / 2;
    ratios[i] = saturated(2 * scaled(saturated(1024 * code - 2 * kOffsets[i]), kSteps[i]));
  }
  for (size_t start = 0; start < kFrameSamples; start += kSubframeSamples)
    decode_excitation(fields, kLongestLag + start);

  Coefficients reflections = {};
  for (size_t at = 0; at < kFrameSamples; ++at) {
    for (size_t i = 0; i < kOrder && at <= kSubframeSamples; ++i)
      reflections[i] = reflection_of(blended_ratio(last_ratios_[i], ratios[i], at));
    const int filtered = filter(reflections, excitation_[kLongestLag + at]);
    last_sample_ = saturated(filtered + scaled(last_sample_, kDeemphasis));
    samples[at] = static_cast<int16_t>(saturated(2 * last_sample_) & ~7);  // It has 13 bits.
  }
  last_ratios_ = ratios;
  std::copy(excitation_.end() - kLongestLag, excitation_.end(), excitation_.begin());
}

// A subframe is an echo of what came `lag_` samples before, plus a pulse at every third sample.
void GsmDecoder::decode_excitation(Fields& fields, size_t start) {
  constexpr int kGains[] = {3277, 11469, 21299, 32767};
  constexpr size_t kPulses = 13;
  const size_t lag = fields.next(7);
  if (lag >= kSubframeSamples && lag <= kLongestLag) lag_ = lag;
  const int gain = kGains[fields.next(2)];
  for (size_t at = start; at < start + kSubframeSamples; ++at)
    excitation_[at] = scaled(excitation_[at - lag_], gain);

  const size_t first = start + fields.next(2);
  const int loudest = fields.next(6);
  for (size_t at = first; at < first + 3 * kPulses; at += 3)
    excitation_[at] = saturated(excitation_[at] + pulse_of(loudest, fields.next(3)));
}

// The vocal tract, as a lattice filter.
int GsmDecoder::filter(const Coefficients& reflections, int excitation) {
  int value = excitation;
  for (size_t i = kOrder; i-- > 0;) {
    value = saturated(value - scaled(lattice_[i], reflections[i]));
    lattice_[i + 1] = saturated(lattice_[i] + scaled(value, reflections[i]));
  }
  lattice_[0] = value;
  return value;
}

}  // namespace midge::host
