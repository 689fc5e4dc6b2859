#include "runner/emulator/object_cache.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <chrono>
#include <system_error>

#include "midge/error.h"
#include "runner/tools/places.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

// Our own extension, so that trim() leaves alone whatever else a user keeps in the folder.
constexpr const char* kExtension = ".midge-object";
constexpr std::chrono::hours kLifetime{30 * 24};

}  // namespace

ObjectCache::ObjectCache() : folder_(cache_folder()) {}

std::string ObjectCache::key(std::string_view ingredients) {
  const XXH128_hash_t hash = XXH3_128bits(ingredients.data(), ingredients.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

bool ObjectCache::fetch(const std::string& key, const Path& destination) const {
  const Path entry = folder_ / (key + kExtension);
  std::error_code error;
  if (!fs::copy_file(entry, destination, error)) return false;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), error);
  return true;
}

void ObjectCache::store(const std::string& key, const Path& object) const {
  try {
    write_file(folder_ / (key + kExtension), read_file(object));
  } catch (const Error& error) {
    throw Error(fmt::format("{}. Set MIDGE_CACHE_DIR to a folder that can hold midge's builds.",
                            error.what()));
  }
}

void ObjectCache::trim() const {
  const auto cutoff = fs::file_time_type::clock::now() - kLifetime;
  std::error_code error;  // Another process may be trimming too.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (entry.path().extension() == kExtension && entry.last_write_time(error) < cutoff && !error) {
      fs::remove(entry.path(), error);
    }
  }
}

}  // namespace midge::host
