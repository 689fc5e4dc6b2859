#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace midge::host {

// A path whose text is UTF-8. On Windows a std::filesystem::path may take text for Latin-1, or for
// the user's code page, so a name must pass through this on its way to any function of
// <filesystem>.
class Path : public std::filesystem::path {
 public:
  Path() = default;
  Path(std::filesystem::path other) : path(std::move(other)) {}
  Path(std::string_view text) : path(std::filesystem::u8path(text.begin(), text.end())) {}
  Path(const std::string& text) : Path(std::string_view{text}) {}
  Path(const char* text) : Path(std::string_view{text}) {}

  std::string string() const { return u8string(); }

  template <class Part>
  Path operator/(const Part& part) const {
    const std::filesystem::path& left = *this;
    return left / Path(part);
  }
};

}  // namespace midge::host
