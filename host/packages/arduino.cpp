#include "packages/arduino.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/text.h"
#include "runner/archive.h"
#include "sources/embedded.h"

namespace midge::host {
namespace {

using Files = std::map<std::string, std::string>;

constexpr const char* kSummary = "Runs .tflite models, as a drop-in for TensorFlow Lite Micro.";

constexpr const char* kProperties = R"(name=midge
version={version}
author=The midge authors
maintainer=The midge authors
sentence={summary}
paragraph={paragraph}
category=Data Processing
url={url}
architectures=*
includes=TensorFlowLite.h
)";

// An Arduino library cannot set compiler flags, so each source file says what it needs: no fused
// multiply-add, which would make results differ by chip, and for kernels more than the usual -Os.
constexpr const char* kSource = R"(#if __cplusplus < 201402L
#error "midge's sources need C++14, and this board's core compiles an older C++. Update the core \
(esp32: 3.0 or later), or for an Arm board make the library with: midge package arduino --precompile"
#else
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off")
#if {has_kernels:d} && defined(__OPTIMIZE_SIZE__)
#pragma GCC optimize("O2")
#endif
#endif
// GCC takes this code's C++17 in C++14 too, with warnings that before GCC 12 have no flag. A line
// marker that ends in 3 turns them off, as for a system header.
#if defined(__GNUC__) && __cplusplus < 201703L
# 0 "{path}" 3
#endif
{text}#endif
)";

// It needs the core's Serial and micros(), so the core always compiles it. It is C++11.
constexpr std::string_view kPort = "tflm/port.cpp";

bool is_compiled(std::string_view path) { return ends_with(path, ".cpp") && path != kPort; }
bool has_kernels(std::string_view path) { return starts_with(path, "midge/ops/"); }

// The embedded files within a folder, by their paths from there.
Files embedded_under(std::string_view folder) {
  Files files;
  for (const SourceFile& file : embedded_sources()) {
    if (starts_with(file.path, folder)) files.emplace(file.path.substr(folder.size()), file.text);
  }
  return files;
}

// The runtime and TFLM's API under one include folder, which is all that Arduino gives a library.
Files device_sources() {
  Files files = embedded_under("tflm/include/");
  for (const auto& [path, text] : embedded_sources()) {
    const bool is_device = starts_with(path, "midge/") || starts_with(path, "tflm/");
    if (is_device && !starts_with(path, "tflm/include/")) files.emplace(path, text);
  }
  return files;
}

std::string arduino_manifest(const std::string& url, const std::vector<Target>& chips) {
  Words names;
  for (const Target& chip : chips) names.push_back(chip.name);
  const std::string paragraph = chips.empty() ? "Needs a core that compiles C++14 or later."
                                              : fmt::format("For {}.", fmt::join(names, ", "));
  return fmt::format(kProperties, fmt::arg("version", MIDGE_VERSION), fmt::arg("summary", kSummary),
                     fmt::arg("paragraph", paragraph), fmt::arg("url", url)) +
         (chips.empty() ? "" : "precompiled=true\n");
}

std::string platformio_manifest(const std::string& url) {
  nlohmann::ordered_json manifest = {
      {"name", "midge"},
      {"version", MIDGE_VERSION},
      {"description", kSummary},
      {"keywords", Words{"tflite", "tensorflow", "inference"}},
      {"license", "MIT"},
      {"build",
       {{"flags", Words{"-std=gnu++17"}}, {"unflags", Words{"-std=gnu++11", "-std=gnu++14"}}}}};
  if (!url.empty()) manifest["homepage"] = url;
  return manifest.dump(2) + "\n";
}

std::string precompile(const Target& chip, const Files& sources) {
  std::vector<Unit> units;
  for (const auto& [path, text] : sources) {
    // The core's own C++ library may be of any version.
    if (is_compiled(path)) {
      units.push_back({path, {has_kernels(path) ? "-O2" : "-Os", "-DNDEBUG", "-nostdinc++"}});
    }
  }
  return build_archive(chip, sources, units);
}

std::string cpu_of(const Target& chip) { return chip.name.substr(0, chip.name.find('/')); }

// Arduino's versions name the FPU's folder differently, but all fall back on the CPU's.
std::string archive_folder(const Target& chip, const std::vector<Target>& chips) {
  const auto has_same_cpu = [&](const Target& other) { return cpu_of(other) == cpu_of(chip); };
  return std::count_if(chips.begin(), chips.end(), has_same_cpu) == 1 ? cpu_of(chip) : chip.name;
}

}  // namespace

std::optional<Target> arduino_chip(const std::string& name) {
  static const std::regex kName(R"((cortex-m\w{1,16})(?:/([\w-]{1,32})-(softfp|hard))?)");
  std::smatch parts;
  if (!std::regex_match(name, parts, kName)) return std::nullopt;
  Words flags = {"-mcpu=" + parts.str(1), "-mthumb"};
  if (parts[2].matched) {
    flags.insert(flags.end(), {"-mfpu=" + parts.str(2), "-mfloat-abi=" + parts.str(3)});
  }
  return Target{name,  Platform::kMicrocontroller,
                {},    find_target("cortex-m4").toolchain,
                flags, std::nullopt};
}

Files arduino_package(const std::string& url, const std::vector<Target>& chips) {
  Files files;
  const auto add = [&](const std::string& path, const std::string& bytes) {
    files["midge/" + path] = bytes;
  };
  add("library.properties", arduino_manifest(url, chips));
  // PlatformIO can ask for C++17 itself, so it has no use for archives.
  if (chips.empty()) add("library.json", platformio_manifest(url));
  for (const auto& [path, text] : embedded_under("arduino/")) add(path, text);

  const Files sources = device_sources();
  for (const auto& [path, text] : sources) {
    if (!is_compiled(path)) {
      add("src/" + path, text);
    } else if (chips.empty()) {
      add("src/" + path, fmt::format(kSource, fmt::arg("has_kernels", has_kernels(path)),
                                     fmt::arg("path", path), fmt::arg("text", text)));
    }
  }
  for (const Target& chip : chips) {
    add(fmt::format("src/{}/libmidge.a", archive_folder(chip, chips)), precompile(chip, sources));
  }
  return files;
}

}  // namespace midge::host
