#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace midge::host {

using Path = std::filesystem::path;

// A .tflite file cannot be larger, and no input for a small model comes near.
constexpr uintmax_t kMaxFileBytes = uintmax_t{1} << 31;

// The file's bytes. Throws Error if it is unreadable or larger than kMaxFileBytes.
std::string read_file(const Path& path);

// Writes the whole file or nothing, making its folder if need be. Other processes see either the
// old contents or the new.
void write_file(const Path& path, std::string_view bytes);

// Writes files by their paths within a folder. None is replaced until all have been written.
void write_files(const Path& folder, const std::map<std::string, std::string>& files);

inline std::string_view as_chars(const std::vector<uint8_t>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// A new folder that is removed, with all it holds, along with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace midge::host
