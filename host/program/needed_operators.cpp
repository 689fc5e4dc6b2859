#include "program/needed_operators.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "load/watch_load.h"
#include "midge/error.h"
#include "midge/loader/catalog.h"
#include "midge/loader/missing.h"
#include "midge/operators.h"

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

// Null unless the operator has one.
const CatalogRow* bounded_entry_of(OperatorId id) {
  const auto* first = std::find_if(catalog().begin(), catalog().end(), [id](const CatalogRow& row) {
    return compare(row.id, id) == 0;
  });
  return first != catalog().end() && first != find_in_catalog(id) ? first : nullptr;
}

// Whether a layer whose operator has a _bounded entry takes a size from another layer. Those sizes
// are a slice's second and third inputs, and the third of non-max suppression.
bool has_computed_size(const Model& model, const Subgraph& graph, const StoredOperator& op) {
  const OperatorId id = model.operator_id(op);
  const bool is_slice = id.code == ops::slice.id.code || id.code == ops::strided_slice.id.code;
  const auto is_computed = [&](int input) {
    const int32_t index = op.inputs()[input];
    return graph.tensors().has(index) && model.buffer(graph.tensor(index).buffer()).empty();
  };
  return (is_computed(2) || (is_slice && is_computed(1))) && bounded_entry_of(id) != nullptr;
}

struct IdleListener final : LoadListener {
  explicit IdleListener(const LoadedModel& /*loaded*/) {}
  void on_step(Ref /*step*/, const Memory* /*operands*/) override {}
  void on_tunable(Ref /*step*/, Tune /*tune*/) override {}
  void on_layer(Position /*position*/, const Node& /*node*/) override {}
  void on_plan(const BufferList& /*buffers*/) override {}
};

bool loads(Bytes bytes, const std::vector<Operator>& entries, const Options& chosen) {
  Options options;
  options.kernels = Kernels::kPortable;
  options.signature = chosen.signature;
  options.input_shapes = chosen.input_shapes;
  try {
    watch_load<IdleListener>(bytes, {entries.data(), entries.size()}, options);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// The operators whose _bounded entries the model needs. Only a load can tell: most computed sizes
// follow from the inputs' shapes, or lead to tensors that need no more than the usual entries.
std::set<int32_t> find_bounded(Bytes bytes, const Model& model, const Options& options) {
  std::set<int32_t> codes;
  for (int32_t index = 0; index < model.subgraph_count(); ++index) {
    const Subgraph graph = model.subgraph(index);
    for (int32_t i = 0; i < graph.operator_count(); ++i) {
      if (has_computed_size(model, graph, graph.op(i)))
        codes.insert(model.operator_id(graph.op(i)).code);
    }
  }
  const std::vector<Operator> bounded_first(all_operators().begin(), all_operators().end());
  const std::vector<Operator> usual_first(bounded_first.rbegin(), bounded_first.rend());
  if (codes.empty() || loads(bytes, usual_first, options) || !loads(bytes, bounded_first, options))
    return {};
  return codes;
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

std::vector<NeededOperator> needed_operators(Bytes bytes, const Options& options) {
  const File file = file_of(bytes);
  const Model model(file);
  const std::set<int32_t> bounded = find_bounded(bytes, model, options);
  std::vector<NeededOperator> all;
  for (Requirements requirements(model); requirements.next();) {
    NeededOperator needed = describe(requirements.current());
    if (const OperatorId id = requirements.current().id; bounded.count(id.code) != 0) {
      needed.stem = needed.entry = bounded_entry_of(id)->name;
      needed.is_bounded = true;
    }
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
