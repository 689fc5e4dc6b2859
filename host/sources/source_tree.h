#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace midge::host {

// Source files in memory, under one include root: the embedded ones, and any that are added.
class SourceTree {
 public:
  SourceTree();

  // Adds a file, or replaces the one at that path.
  void add(const std::string& path, std::string text);

  bool contains(const std::string& path) const { return files_.count(path) != 0; }
  // The file must be in the tree.
  const std::string& text(const std::string& path) const { return files_.at(path); }
  // The paths that start with `prefix`, in order.
  std::vector<std::string> paths_under(std::string_view prefix) const;

  // The given files and all those of the tree that they include, directly or not. Conditions are
  // not evaluated, so this is enough for any target.
  std::set<std::string> closure(const std::vector<std::string>& roots) const;

  // closure(), plus X.cpp and its own closure for each X.h in it: enough to link as well.
  std::set<std::string> link_closure(const std::vector<std::string>& roots) const;

 private:
  std::set<std::string> reach(std::vector<std::string> pending, bool with_definitions) const;
  std::optional<std::string> resolve(std::string_view name, const std::string& includer) const;

  std::map<std::string, std::string, std::less<>> files_;
};

}  // namespace midge::host
