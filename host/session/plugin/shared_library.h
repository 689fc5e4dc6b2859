// Each system's way to load a library while a program runs.
#pragma once

#include <string>

namespace midge::host {

// `library` is a path in UTF-8, or a name for the system to look up. If that fails, the result is
// null and `cause` has the system's words.
void* open_shared_library(const std::string& library, std::string& cause);

// Null if it has none.
void* find_symbol(void* library, const char* name);

}  // namespace midge::host
