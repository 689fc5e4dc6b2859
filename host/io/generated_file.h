// A file that midge writes says so in its first line. No other file is ever replaced by one.
#pragma once

#include <string_view>

#include "io/file.h"

namespace midge::host {

bool says_generated(std::string_view text);

// Whether there is a file at `path` whose contents midge did not write.
bool is_someone_elses(const Path& path);

// As write_file(), but throws Error rather than replace someone else's file.
void write_generated_file(const Path& path, std::string_view text);

}  // namespace midge::host
