// Not a library, since those that read Exif are under the GPL or the LGPL, and one tag is wanted.
#include "inputs/decoders/exif.h"

#include "inputs/decoders/binary_view.h"

namespace midge::host {
namespace {

constexpr std::string_view kExifHeader("Exif\0\0", 6);

// A segment is 0xff, a marker, a 16-bit length that counts itself, and the contents.
BinaryView exif_of_jpeg(BinaryView file) {
  constexpr uint8_t kApp1 = 0xe1;
  constexpr uint8_t kStartOfScan = 0xda;
  for (size_t at = 2; at < file.size();) {
    const uint8_t marker = file.u8(at + 1);
    if (file.u8(at) != 0xff || marker == 0xff || marker == 0) {  // Padding.
      ++at;
      continue;
    }
    if (marker == kStartOfScan) break;
    const BinaryView contents = file.part(at + 2, file.u16(at + 2)).part(2);
    if (marker == kApp1 && contents.has(0, kExifHeader)) return contents;
    at += 4 + contents.size();
  }
  return {};
}

// A chunk is a 32-bit length, a name, the contents and a checksum.
BinaryView exif_of_png(BinaryView file) {
  for (uint64_t at = 8; at < file.size(); at += uint64_t{12} + file.u32(at)) {
    if (file.has(at + 4, "eXIf")) return file.part(at + 8, file.u32(at));
  }
  return {};
}

// Exif is a TIFF file: a byte order, 42, and the place of a list of 12-byte entries. Each is a tag,
// a type, a count and a value.
int orientation_in(BinaryView tiff) {
  constexpr uint16_t kOrientation = 0x112;
  constexpr uint16_t kLong = 4;  // The type should be a short, but not every writer knows.
  tiff.big_endian = tiff.has(0, "MM");
  if (tiff.u16(2) != 42) return 1;
  const BinaryView list = tiff.part(tiff.u32(4));
  for (size_t i = 0; i < list.u16(0); ++i) {
    const BinaryView entry = list.part(2 + 12 * i, 12);
    if (entry.u16(0) != kOrientation) continue;
    return static_cast<int>(entry.number(8, entry.u16(2) == kLong ? 4 : 2));
  }
  return 1;
}

}  // namespace

int exif_orientation(std::string_view file) {
  const BinaryView view = {file, /*big_endian=*/true};
  BinaryView exif;
  if (view.has(0, "\xff\xd8")) exif = exif_of_jpeg(view);
  if (view.has(0, "\x89PNG")) exif = exif_of_png(view);
  // A JPEG always has this header, and some programs copy it into a PNG.
  return orientation_in(exif.has(0, kExifHeader) ? exif.part(kExifHeader.size()) : exif);
}

}  // namespace midge::host
