#include "runner/tools/places.h"

#include <algorithm>
#include <system_error>

#include "base/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

// A folder below the one that a variable names. A part of `below` may end in *.
struct Place {
  std::string variable;
  std::string below;
};

std::vector<Place> tool_places(System system) {
  const std::string home = system == System::kWindows ? "USERPROFILE" : "HOME";
  const std::string arduino_tools = "packages/*/tools/*/*/bin";
  const std::string platformio_tools = "packages/*/bin";
  const std::string espressif_tools = "tools/*/*/*/bin";
  std::vector<Place> places = {
      {"ARDUINO_DIRECTORIES_DATA", arduino_tools}, {"PLATFORMIO_CORE_DIR", platformio_tools},
      {"IDF_TOOLS_PATH", espressif_tools},         {home, ".platformio/" + platformio_tools},
      {home, ".espressif/" + espressif_tools},     {home, ".pico-sdk/toolchain/*/bin"}};
  if (system == System::kWindows) {
    places.insert(places.end(), {{"LOCALAPPDATA", "Arduino15/" + arduino_tools},
                                 {"SystemDrive", "/Espressif/" + espressif_tools},
                                 {"ProgramFiles", "Arm*/*/bin"},
                                 {"ProgramFiles(x86)", "Arm*/*/bin"},
                                 {"ProgramFiles(x86)", "GNU Arm*/*/bin"},
                                 {"ProgramFiles", "qemu"}});
  } else {
    const char* data = system == System::kMacos ? "Library/Arduino15/" : ".arduino15/";
    places.push_back({home, data + arduino_tools});
  }
  return places;
}

// A folder that cannot be read has nothing in it.
std::vector<Path> expand(const Path& root, const Path& pattern) {
  std::vector<Path> matches = {root};
  for (const fs::path& part : pattern) {
    const std::string text = part.string();
    if (!ends_with(text, "*")) {
      for (Path& match : matches) match /= part;
      continue;
    }
    std::vector<Path> entries;
    for (const Path& folder : matches) {
      std::error_code error;
      for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
        if (starts_with(at->path().filename().string(), text.substr(0, text.size() - 1)))
          entries.push_back(at->path());
      }
    }
    std::sort(entries.begin(), entries.end());
    matches = std::move(entries);
  }
  return matches;
}

}  // namespace

std::string Environment::variable(const std::string& name) const {
  const char* value = lookup(name.c_str());
  return value != nullptr ? value : "";
}

std::vector<Path> installed_copies(const std::string& program, const Environment& environment) {
  const std::string file = program + (environment.system == System::kWindows ? ".exe" : "");
  std::vector<Path> copies;
  for (const Place& place : tool_places(environment.system)) {
    const Path root = environment.variable(place.variable);
    if (root.empty()) continue;
    for (Path& copy : expand(from_any_folder(root), Path(place.below) / file)) {
      std::error_code ignored;
      if (fs::is_regular_file(copy, ignored)) copies.push_back(copy.make_preferred());
    }
  }
  return copies;
}

Path cache_folder(const Environment& environment) {
  std::vector<Place> places = {{"MIDGE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "midge"}};
  if (environment.system == System::kWindows) places.push_back({"LOCALAPPDATA", "midge/cache"});
  if (environment.system == System::kMacos) places.push_back({"HOME", "Library/Caches/midge"});
  if (environment.system == System::kLinux) places.push_back({"HOME", ".cache/midge"});
  for (const Place& place : places) {
    const Path root = environment.variable(place.variable);
    if (!root.empty()) return root / place.below;
  }
  throw Error("there is no home folder to cache builds in; set MIDGE_CACHE_DIR to a folder");
}

}  // namespace midge::host
