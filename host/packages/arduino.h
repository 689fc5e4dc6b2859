// The interpreter as a library for Arduino and PlatformIO.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "targets/target.h"

namespace midge::host {

// The target for Arduino's name of a precompiled archive's folder, MCU or MCU/FPU-ABI, if it is
// one. It serves only to compile.
std::optional<Target> arduino_chip(const std::string& name);

// The library's files, all within "midge/". With `chips`, an archive for each takes the place of
// the sources. `url` may be empty. Throws Error if a compiler is missing or fails.
std::map<std::string, std::string> arduino_package(const std::string& url,
                                                   const std::vector<Target>& chips);

}  // namespace midge::host
