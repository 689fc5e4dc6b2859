// The standard streams. All text for them goes through fmt::print(), which gives a Windows console
// its characters whatever its code page.
#pragma once

#include <cstdio>

namespace midge::host {

// For main(). A pipe or a file then gets the same bytes on every system.
void use_binary_streams();

bool is_terminal(std::FILE* stream);

}  // namespace midge::host
