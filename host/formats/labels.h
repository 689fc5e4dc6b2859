#pragma once

#include <string>
#include <vector>

#include "base/file.h"

namespace midge::host {

// The name of each class, from a file with one on each line. Lines may all start with their
// class's number, as in "0 background"; a class that such a file skips gets an empty name.
std::vector<std::string> read_labels(const Path& path);

}  // namespace midge::host
