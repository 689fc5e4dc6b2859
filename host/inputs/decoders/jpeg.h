// JPEG, through libjpeg-turbo: stb_image's decoder writes out of bounds on some damaged files.
#pragma once

#include <string_view>

#include "inputs/decoders/picture.h"

namespace midge::host {

PictureSize measure_jpeg(std::string_view file);

// `picture` has the file's size, and room for its pixels.
void decode_jpeg(std::string_view file, Picture& picture);

}  // namespace midge::host
