#include "sources/source_tree.h"

#include <filesystem>
#include <utility>

#include "sources/embedded.h"

#include "base/text.h"

namespace midge::host {
namespace {

// The names between the quotes or angle brackets of the #include lines of `text`.
std::vector<std::string_view> included_names(std::string_view text) {
  constexpr std::string_view kDirective = "#include ";
  std::vector<std::string_view> names;
  for (size_t at = text.find(kDirective); at != std::string_view::npos;
       at = text.find(kDirective, at + 1)) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    const size_t open = line.find_first_of("\"<");
    const size_t close = line.find_first_of("\">", open + 1);
    const bool starts_line = at == 0 || text[at - 1] == '\n';
    if (starts_line && open != std::string_view::npos && close != std::string_view::npos) {
      names.push_back(line.substr(open + 1, close - open - 1));
    }
  }
  return names;
}

}  // namespace

SourceTree::SourceTree() {
  for (const SourceFile& file : embedded_sources()) files_.emplace(file.path, file.text);
}

void SourceTree::add(const std::string& path, std::string text) { files_[path] = std::move(text); }

std::vector<std::string> SourceTree::paths_under(std::string_view prefix) const {
  std::vector<std::string> paths;
  for (auto file = files_.lower_bound(prefix);
       file != files_.end() && starts_with(file->first, prefix); ++file) {
    paths.push_back(file->first);
  }
  return paths;
}

std::set<std::string> SourceTree::closure(const std::vector<std::string>& roots) const {
  return reach(roots, false);
}

std::set<std::string> SourceTree::link_closure(const std::vector<std::string>& roots) const {
  return reach(roots, true);
}

std::set<std::string> SourceTree::reach(std::vector<std::string> pending,
                                        bool with_definitions) const {
  std::set<std::string> reached;
  while (!pending.empty()) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    if (!reached.insert(path).second) continue;
    for (const std::string_view name : included_names(text(path))) {
      if (auto included = resolve(name, path)) pending.push_back(std::move(*included));
    }
    if (with_definitions) {
      std::string unit = std::filesystem::path(path).replace_extension(".cpp").generic_string();
      if (contains(unit)) pending.push_back(std::move(unit));
    }
  }
  return reached;
}

std::optional<std::string> SourceTree::resolve(std::string_view name,
                                               const std::string& includer) const {
  std::string beside =
      (std::filesystem::path(includer).parent_path() / name).lexically_normal().generic_string();
  if (contains(beside)) return beside;
  if (std::string from_root(name); contains(from_root)) return from_root;
  return std::nullopt;
}

}  // namespace midge::host
