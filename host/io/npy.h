#pragma once

#include <string>
#include <string_view>

#include "io/array.h"

namespace midge::host {

// Reads NumPy's .npy format, versions 1 to 3: any numeric type, byte order and layout.
Array parse_npy(std::string_view file);

std::string format_npy(const Array& array);

}  // namespace midge::host
