#include "program/needed_operators.h"

#include <algorithm>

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

// As a function, or on a line that passes its name to a macro such as MIDGE_INSTANTIATE.
bool defines(const std::string& source, const std::string& stem) {
  if (source.find("Status prepare_" + stem + "(Node") != std::string::npos) return true;
  const std::string argument = "(" + stem + ",";
  for (size_t at = 0; (at = source.find("\nMIDGE_", at)) != std::string::npos; ++at) {
    if (source.compare(source.find('(', at), argument.size(), argument) == 0) return true;
  }
  return false;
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

std::vector<std::string> sources_of(const std::vector<NeededOperator>& operators,
                                    const SourceTree& tree) {
  std::vector<std::string> paths;
  for (const std::string& path : tree.paths_under("midge/ops/")) {
    const std::string& text = tree.text(path);
    const auto is_defined_here = [&text](const NeededOperator& needed) {
      return !needed.stem.empty() && defines(text, needed.stem);
    };
    const bool is_source = path.size() > 4 && path.compare(path.size() - 4, 4, ".cpp") == 0;
    if (is_source && std::any_of(operators.begin(), operators.end(), is_defined_here)) {
      paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace midge::host
