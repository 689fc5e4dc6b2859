#include "program/needed_operators.h"

#include <map>
#include <set>
#include <string_view>

#include "midge/loader/catalog.h"
#include "midge/loader/missing.h"

namespace midge::host {
namespace {

NeededOperator describe(Requirement requirement) {
  NeededOperator needed;
  needed.name = operator_name(requirement.id);
  const CatalogRow* row = find_in_catalog(requirement.id);
  if (row != nullptr && row->handles(requirement.scheme)) {
    needed.stem = row->name;
    needed.entry =
        needed.stem + (row->is_typed() ? std::string("_") + scheme_name(requirement.scheme) : "");
    return needed;
  }
  needed.advice = collect_text([&](auto write, void* text) {
    TextWriter out(write, text);
    explain_unavailable(requirement, out);
  });
  return needed;
}

// The path of each source in the list.
namespace sources {
#define MIDGE_SOURCE(source, path) constexpr const char* source##_path = "midge/ops/" path;
#define MIDGE_TYPED(...)
#define MIDGE_UNTYPED(...)
#include "midge/operators.def"
}  // namespace sources

const char* source_of(const std::string& stem) {
#define MIDGE_UNTYPED(id, name, file) {#name, sources::file##_path},
#define MIDGE_TYPED(id, name, file, ...) MIDGE_UNTYPED(id, name, file)
  static const std::map<std::string_view, const char*> kSources = {
#include "midge/operators.def"
  };
  return kSources.at(stem);
}

}  // namespace

std::vector<NeededOperator> needed_operators(Bytes bytes) {
  const File file = file_of(bytes);
  const Model model(file);
  std::vector<NeededOperator> all;
  for (Requirements requirements(model); requirements.next();) {
    NeededOperator needed = describe(requirements.current());
    // An untyped entry may be needed for several types in a row.
    if (all.empty() || all.back().entry != needed.entry || all.back().advice != needed.advice) {
      all.push_back(std::move(needed));
    }
  }
  return all;
}

std::vector<std::string> sources_of(const std::vector<NeededOperator>& operators) {
  std::set<std::string> paths;
  for (const NeededOperator& needed : operators) {
    if (!needed.stem.empty()) paths.insert(source_of(needed.stem));
  }
  return {paths.begin(), paths.end()};
}

}  // namespace midge::host
