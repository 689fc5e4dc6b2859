#include "io/file.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <list>
#include <random>
#include <system_error>

#include "analysis/error.h"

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
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  return file ? std::error_code() : last_error();
}

// A file's new contents under a hidden name beside it, which are removed unless they are committed.
class Draft {
 public:
  explicit Draft(const Path& path) : shown_(path) {
    std::error_code error;
    destination_ = fs::weakly_canonical(fs::absolute(path), error);
    if (!error) fs::create_directories(destination_.parent_path(), error);
    check(error);
    if (fs::is_directory(destination_, error))
      check(std::make_error_code(std::errc::is_a_directory));
    draft_ = destination_.parent_path() / ("." + unique_name());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() {
    std::error_code ignored;
    fs::remove(draft_, ignored);
  }

  void write(std::string_view bytes) const { check(write_in_place(draft_, bytes)); }

  void commit() const {
    std::error_code error;
    fs::rename(draft_, destination_, error);
    check(error);
  }

 private:
  void check(const std::error_code& error) const {
    if (error) throw failure("write", shown_, error);
  }

  Path shown_;
  Path destination_;  // Past any symbolic link.
  Path draft_;
};

}  // namespace

std::string read_file(const Path& path) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) throw failure("read", path, error);
  if (size > kMaxFileBytes) {
    throw Error(fmt::format("{} is {} bytes, and midge reads files of up to {} GiB", path.string(),
                            size, kMaxFileBytes >> 30));
  }
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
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
  const Draft draft(path);
  draft.write(bytes);
  draft.commit();
}

void write_files(const Path& folder, const std::map<std::string, std::string>& files) {
  std::list<Draft> drafts;
  for (const auto& [name, bytes] : files) drafts.emplace_back(folder / name).write(bytes);
  for (const Draft& draft : drafts) draft.commit();
}

TemporaryFolder::TemporaryFolder() : path_(fs::temp_directory_path() / unique_name()) {
  std::error_code error;
  if (!fs::create_directory(path_, error)) throw failure("make", path_, error);
  fs::permissions(path_, fs::perms::owner_all, error);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace midge::host
