#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace midge::host {

constexpr int64_t kMaxPicturePixels = 128'000'000;

struct PictureSize {
  int width = 0;
  int height = 0;
};

// Rows from the top, with each pixel's channels together: grey, or red, green and blue.
struct Picture {
  int width = 0;
  int height = 0;
  int channels = 0;
  std::vector<uint8_t> pixels;
  bool was_transparent = false;
};

// As it is stored, from the header alone.
PictureSize measure_picture(std::string_view file);

// Reads a PNG, JPEG or BMP file as a viewer shows it: upright, and over a white background.
Picture decode_picture(std::string_view file, int channels);

}  // namespace midge::host
