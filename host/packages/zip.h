#pragma once

#include <map>
#include <string>

namespace midge::host {

// The bytes of a zip of the files, which end with `comment`. They do not depend on the time.
std::string zip_files(const std::map<std::string, std::string>& files, const std::string& comment);

}  // namespace midge::host
