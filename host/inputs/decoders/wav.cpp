// WAV's container, also as RIFX, which is big-endian, and as RF64. Not a library, since the only
// ones that Debian has for it are under the LGPL.
#include <algorithm>
#include <optional>

#include "inputs/decoders/recording.h"
#include "inputs/decoders/wav_codecs.h"

namespace midge::host {
namespace {

WavFormat parse_format(BinaryView chunk) {
  constexpr uint16_t kExtensible = 0xfffe;
  WavFormat format = {chunk.u16(0),  chunk.u16(2),  chunk.u32(4),
                      chunk.u16(12), chunk.u16(14), chunk.part(18)};
  if (chunk.size() < 16 || format.channels == 0) {
    throw undecodable_recording("its header is damaged or cut short");
  }
  // The real tag then starts an identifier, behind the number of valid bits and the speakers.
  if (format.tag == kExtensible) format.tag = static_cast<uint16_t>(format.extension.u32(6));
  return format;
}

bool is_chunk(BinaryView rest) {
  const std::string_view name = rest.part(0, 4).bytes;
  const auto is_letter = [](char letter) { return letter >= ' ' && letter <= '~'; };
  return rest.size() >= 8 && std::all_of(name.begin(), name.end(), is_letter) &&
         rest.u32(4) <= rest.size() - 8;
}

}  // namespace

// After a header of 12 bytes come chunks: a name, a 32-bit size, and contents padded to an even
// size.
Recording decode_wav(std::string_view file) {
  BinaryView view = {file};
  view.big_endian = view.has(0, "RIFX");
  std::optional<WavFormat> format;
  std::optional<BinaryView> data;
  std::optional<uint64_t> rf64_data_size;
  for (BinaryView rest = view.part(12); rest.size() >= 8 && !(format && data);) {
    uint64_t size = rest.u32(4);
    if (rest.has(0, "ds64")) rf64_data_size = rest.number(16, 8);
    if (rest.has(0, "fmt ")) format = parse_format(rest.part(8, size));
    if (rest.has(0, "data")) {
      size = std::min<uint64_t>(rf64_data_size.value_or(size), rest.size());
      // A recorder that loses power, or writes to a pipe, never comes back to fill in the size.
      if (size == 0 && !is_chunk(rest.part(8))) size = rest.size();
      data = rest.part(8, size);
    }
    rest = rest.part(8 + size);
    // Not every writer pads.
    if (size % 2 != 0 && (rest.u8(0) == 0 || !is_chunk(rest))) rest = rest.part(1);
  }
  if (!format || !data) throw undecodable_recording("its header is damaged or cut short");
  return decode_wav_samples(*format, *data);
}

}  // namespace midge::host
