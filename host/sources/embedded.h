#pragma once

#include <string_view>

#include "midge/types/span.h"

namespace midge::host {

struct SourceFile {
  std::string_view path;  // As an #include names it, such as "midge/tensor.h".
  std::string_view text;
};

// Every file of device/midge/, and those of host/emulator/firmware/ as "firmware/NAME", as they
// were when this program was built.
Span<const SourceFile> embedded_sources();

}  // namespace midge::host
