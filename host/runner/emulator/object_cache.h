#pragma once

#include <string>
#include <string_view>

#include "base/file.h"

namespace midge::host {

// Object files named by a hash of everything that went into them. An entry appears whole and never
// changes, so any number of processes can share the cache without a lock.
class ObjectCache {
 public:
  // In $MIDGE_CACHE_DIR, or else in the user's cache folder.
  ObjectCache();

  static std::string key(std::string_view ingredients);

  // Copies the entry to `destination`, if there is one.
  bool fetch(const std::string& key, const Path& destination) const;
  void store(const std::string& key, const Path& object) const;

  // Removes the entries that have not been used for a month.
  void trim() const;

 private:
  Path folder_;
};

}  // namespace midge::host
