#pragma once

#include <string_view>

#include "midge/types/span.h"

namespace midge::host {

struct SourceFile {
  std::string_view path;  // As an #include names it, such as "midge/tensor.h".
  std::string_view text;
};

// The sources of device/, those of host/runner/firmware/ as "firmware/NAME", and the licence and
// example of the Arduino package under "arduino/", as they were when this program was built.
Span<const SourceFile> embedded_sources();

}  // namespace midge::host
