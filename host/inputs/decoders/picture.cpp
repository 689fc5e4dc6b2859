#include "inputs/decoders/picture.h"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <memory>
#include <new>
#include <utility>

#include "base/text.h"
#include "inputs/decoders/exif.h"
#include "inputs/decoders/jpeg.h"
#include "midge/base/memory.h"
#include "midge/error.h"

namespace midge::host {
namespace {

const uint8_t* bytes_of(std::string_view file) {
  return reinterpret_cast<const uint8_t*>(file.data());
}

int length_of(std::string_view file) {
  return static_cast<int>(std::min<size_t>(file.size(), INT_MAX));
}

bool is_jpeg(std::string_view file) { return starts_with(file, "\xff\xd8"); }

Error undecodable() {
  return Error(fmt::format("the picture cannot be decoded ({}); save it again as a plain PNG",
                           stbi_failure_reason()));
}

// stb takes the missing part of a BMP to be black. It reads only uncompressed ones, whose size
// follows from the header.
bool is_cut_bmp(std::string_view file, int64_t width, int64_t height) {
  constexpr size_t kHeaderBytes = 30;
  if (!starts_with(file, "BM")) return false;
  if (file.size() < kHeaderBytes) return true;
  const auto pixels_at = load_unaligned<uint32_t>(&file[10]);
  const bool os2_header = file[14] == 12;
  const auto bits = load_unaligned<uint16_t>(&file[os2_header ? 24 : 28]);
  const int64_t row_bytes = (width * bits + 31) / 32 * 4;
  const int64_t last_row_bytes = (width * bits + 7) / 8;  // Some writers leave out its padding.
  return pixels_at + (height - 1) * row_bytes + last_row_bytes > static_cast<int64_t>(file.size());
}

Picture upright(Picture stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirror_y =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Picture shown = stored;
  if (transposed) std::swap(shown.width, shown.height);
  auto to = shown.pixels.begin();
  for (int row = 0; row < shown.height; ++row) {
    for (int column = 0; column < shown.width; ++column) {
      int x = transposed ? row : column;
      int y = transposed ? column : row;
      if (mirror_x) x = stored.width - 1 - x;
      if (mirror_y) y = stored.height - 1 - y;
      const size_t from = (size_t{1} * y * stored.width + x) * stored.channels;
      to = std::copy_n(&stored.pixels[from], stored.channels, to);
    }
  }
  return shown;
}

void decode_png_or_bmp(std::string_view file, Picture& picture) {
  if (is_cut_bmp(file, picture.width, picture.height))
    throw Error("the picture is cut short; copy or save it again");
  const int channels = picture.channels;
  PictureSize size;
  errno = 0;  // stb does not always give its own reason when an allocation fails.
  const std::unique_ptr<uint8_t, decltype(&stbi_image_free)> decoded(
      stbi_load_from_memory(bytes_of(file), length_of(file), &size.width, &size.height, nullptr,
                            channels + 1),
      stbi_image_free);
  if (!decoded && errno == ENOMEM) throw std::bad_alloc();
  if (!decoded) throw undecodable();

  const uint8_t* pixel = decoded.get();
  for (auto to = picture.pixels.begin(); to != picture.pixels.end(); pixel += channels + 1) {
    const int alpha = pixel[channels];
    picture.was_transparent |= alpha != 255;
    for (int c = 0; c < channels; ++c) {
      *to++ = static_cast<uint8_t>((pixel[c] * alpha + 255 * (255 - alpha) + 127) / 255);
    }
  }
}

}  // namespace

PictureSize measure_picture(std::string_view file) {
  if (is_jpeg(file)) return measure_jpeg(file);
  PictureSize size;
  if (stbi_info_from_memory(bytes_of(file), length_of(file), &size.width, &size.height, nullptr) ==
      0) {
    throw undecodable();
  }
  // A BMP that is stored from the top has a negative height.
  size.height = std::abs(std::max(size.height, -INT_MAX));
  return size;
}

Picture decode_picture(std::string_view file, int channels) {
  const auto [width, height] = measure_picture(file);
  if (const int64_t pixels = int64_t{width} * height; pixels > kMaxPicturePixels || pixels <= 0) {
    throw Error(fmt::format("the picture is {}x{}, and midge reads from 1 pixel to {} megapixels",
                            width, height, kMaxPicturePixels / 1'000'000));
  }
  Picture picture = {width, height, channels,
                     std::vector<uint8_t>(size_t{1} * width * height * channels)};
  is_jpeg(file) ? decode_jpeg(file, picture) : decode_png_or_bmp(file, picture);
  return upright(std::move(picture), exif_orientation(file));
}

}  // namespace midge::host
