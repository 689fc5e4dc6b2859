#pragma once

#include <string>
#include <string_view>

#include "formats/array.h"

namespace midge::host {

// Reads NumPy's .npy format, versions 1 to 3: any numeric type, byte order and layout.
Array parse_npy(std::string_view file);

std::string format_npy(const Array& array);

// Whether a file that starts with these bytes came from format_npy(), and not from NumPy.
bool has_own_npy_header(std::string_view start);

}  // namespace midge::host
