#pragma once

#include <string_view>

namespace midge::host {

// The Exif tag of a JPEG or PNG file that says how to turn pixels which are stored as the sensor
// saw them: 2 to 8. Any other value means that they are upright, or that the file does not say.
int exif_orientation(std::string_view file);

}  // namespace midge::host
