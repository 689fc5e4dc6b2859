#include "base/file.h"

#include <fmt/core.h>

#include <cerrno>
#include <chrono>
#include <fstream>
#include <new>
#include <random>
#include <system_error>
#include <thread>

#include "base/system.h"
#include "base/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

std::string unique_name() {
  std::random_device random;
  return fmt::format("midge-{:08x}{:08x}", random(), random());
}

std::error_code last_error() { return {errno, std::generic_category()}; }

Error failure(std::string_view action, const Path& path, const std::error_code& cause) {
  return Error(fmt::format("cannot {} {}: {}", action, path.string(), cause.message()));
}

std::error_code write_in_place(const Path& path, std::string_view bytes) {
  std::ofstream file(path.c_str(), std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  return file ? std::error_code() : last_error();
}

// Windows renames no file while it is open, and a virus scanner opens each new one for a moment.
std::error_code replace(const Path& from, const Path& to) {
  constexpr int kAttempts = kThisSystem == System::kWindows ? 40 : 1;
  std::error_code error;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (attempt > 0) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    fs::rename(from, to, error);
    if (!error) break;
  }
  return error;
}

// Files' new contents under hidden names beside them. Unless they are committed, they are removed,
// and so are the folders that were made for them.
class Drafts {
 public:
  Drafts() = default;
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;

  ~Drafts() {
    std::error_code ignored;
    for (const Draft& draft : drafts_) fs::remove(draft.hidden, ignored);
    // This spares a folder that another process has since put something in.
    for (auto folder = new_folders_.rbegin(); folder != new_folders_.rend(); ++folder)
      fs::remove(*folder, ignored);
  }

  void add(const Path& path, std::string_view bytes) {
    std::error_code error;
    Path destination = path;
    if (fs::is_symlink(path, error)) {
      destination = fs::weakly_canonical(from_any_folder(path), error);
      check(path, error);
    }
    check(path, make_folder(destination.parent_path()));
    if (fs::is_directory(destination, error))
      check(path, std::make_error_code(std::errc::is_a_directory));
    drafts_.push_back({path, destination, destination.parent_path() / ("." + unique_name())});
    check(path, write_in_place(drafts_.back().hidden, bytes));
    throw_if_interrupted();
  }

  // An interruption now waits, so that old and new files are not left side by side.
  void commit() {
    for (const Draft& draft : drafts_) check(draft.shown, replace(draft.hidden, draft.destination));
    drafts_.clear();
    new_folders_.clear();
  }

 private:
  struct Draft {
    Path shown;
    Path destination;  // Past any symbolic link.
    Path hidden;
  };

  static void check(const Path& path, const std::error_code& error) {
    if (error) throw failure("write", path, error);
  }

  std::error_code make_folder(const Path& folder) {
    std::error_code error;
    if (!folder.has_relative_path() || fs::exists(folder, error)) return error;
    error = make_folder(folder.parent_path());
    if (!error && fs::create_directory(folder, error)) new_folders_.push_back(folder);
    return error;
  }

  CleanupPending cleanup_;
  std::vector<Draft> drafts_;
  std::vector<Path> new_folders_;
};

}  // namespace

// MinGW's fs::absolute() would take the first backslash off a path on a network share.
Path from_any_folder(const Path& path) {
  const bool is_rooted = path.has_root_name() || path.has_root_directory();
  return is_rooted ? path : Path(fs::current_path()) / path;
}

std::string read_file(const Path& path, uintmax_t most_bytes) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) throw failure("read", path, error);
  if (size > most_bytes) {
    throw Error(fmt::format("{} has {} bytes, and the limit for such a file is {}", path.string(),
                            grouped(size), grouped(most_bytes)));
  }
  std::string bytes;
  try {
    bytes.resize(size);
  } catch (const std::bad_alloc&) {
    throw Error(fmt::format("cannot read {}: there is no memory for its {} bytes", path.string(),
                            grouped(size)));
  }
  std::ifstream file(path.c_str(), std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw failure("read", path, last_error());
  }
  return bytes;
}

void write_file(const Path& path, std::string_view bytes) {
  std::error_code error;
  // A rename would replace a device or a pipe, such as /dev/stdout, instead of writing to it.
  if (fs::is_other(path, error)) {
    error = write_in_place(path, bytes);
    if (error) throw failure("write", path, error);
    return;
  }
  Drafts drafts;
  drafts.add(path, bytes);
  drafts.commit();
}

void write_files(const Path& folder, const std::map<std::string, std::string>& files,
                 const std::vector<Path>& obsolete) {
  Drafts drafts;
  for (const auto& [name, bytes] : files) drafts.add(folder / name, bytes);
  for (const Path& path : obsolete) {
    std::error_code error;
    fs::remove(path, error);
    if (error) throw failure("remove", path, error);
  }
  drafts.commit();
}

TemporaryFolder::TemporaryFolder() : path_(Path(fs::temp_directory_path()) / unique_name()) {
  std::error_code error;
  if (!fs::create_directory(path_, error)) throw failure("make", path_, error);
  fs::permissions(path_, fs::perms::owner_all, error);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace midge::host
