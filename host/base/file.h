#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/interruption.h"
#include "base/path.h"

namespace midge::host {

// No input for a small model comes near.
constexpr uintmax_t kMaxFileBytes = uintmax_t{1} << 31;

// The path in a form that means the same in any working folder.
Path from_any_folder(const Path& path);

// The file's bytes. Throws Error if it is unreadable, or larger than `most_bytes` or the memory.
std::string read_file(const Path& path, uintmax_t most_bytes = kMaxFileBytes);

// These two replace whatever is there. A file for the user goes through generated_file.h.
//
// Writes the whole file or nothing, making its folder if need be. Other processes see either the
// old contents or the new.
void write_file(const Path& path, std::string_view bytes);

// Writes files by their paths within a folder. None is replaced until all have been written, and
// a failure or an interruption before then leaves no trace. The `obsolete` ones go at that moment.
void write_files(const Path& folder, const std::map<std::string, std::string>& files,
                 const std::vector<Path>& obsolete = {});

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
  CleanupPending cleanup_;
  Path path_;
};

}  // namespace midge::host
