// Where each system's users keep tools that are not on the PATH, and where midge keeps its cache.
#pragma once

#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/system.h"

namespace midge::host {

struct Environment {
  System system = kThisSystem;
  std::function<const char*(const char*)> lookup = [](const char* name) {
    return std::getenv(name);
  };

  // Empty if it is not set.
  std::string variable(const std::string& name) const;
};

// Each copy of a program, such as "arm-none-eabi-gcc", that came with the Arduino IDE, PlatformIO,
// ESP-IDF, the Pico SDK or an installer for Windows.
std::vector<Path> installed_copies(const std::string& program, const Environment& environment = {});

// Throws Error if the environment gives none.
Path cache_folder(const Environment& environment = {});

}  // namespace midge::host
