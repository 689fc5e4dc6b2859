#include "diff/pairing.h"

#include <map>
#include <utility>

namespace midge::host {
namespace {

std::string whole_name(const std::string& name) { return name; }
std::string no_name(const std::string& /*name*/) { return ""; }

// The converter numbers the names that it would otherwise repeat.
std::string unnumbered_name(const std::string& name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

}  // namespace

std::vector<size_t> pair_up(const std::vector<Candidate>& a, const std::vector<Candidate>& b) {
  std::vector<size_t> partners(a.size(), kUnpaired);
  std::vector<bool> taken(b.size());
  for (const auto name_of : {whole_name, unnumbered_name, no_name}) {
    std::multimap<std::pair<std::string, std::string>, size_t> waiting;
    for (size_t i = 0; i < b.size(); ++i) {
      if (!taken[i]) waiting.insert({{b[i].form, name_of(b[i].name)}, i});
    }
    for (size_t i = 0; i < a.size(); ++i) {
      const auto [first, last] = waiting.equal_range({a[i].form, name_of(a[i].name)});
      if (partners[i] != kUnpaired || first == last) continue;
      partners[i] = first->second;
      taken[first->second] = true;
      waiting.erase(first);
    }
  }
  return partners;
}

}  // namespace midge::host
