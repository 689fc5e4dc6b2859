#include "midge/loader/requirement.h"

#include "midge/base/limits.h"
#include "midge/model/builtin.h"

namespace midge {
namespace {

bool is_before(Requirement a, Requirement b) {
  const int order = compare(a.id, b.id);
  return order != 0 ? order < 0 : a.scheme < b.scheme;
}

}  // namespace

int compare(OperatorId a, OperatorId b) {
  if (a.code != b.code) return a.code < b.code ? -1 : 1;
  if (a.custom_name == nullptr || b.custom_name == nullptr) return 0;
  return compare_text(a.custom_name, b.custom_name);
}

Requirement requirement_of(const Model& model, const Subgraph& graph, const StoredOperator& op) {
  const OperatorId id = model.operator_id(op);
  const Tables tensors = graph.tensors();
  return {id, scheme_of(id.code, op.inputs(), op.outputs(), [&tensors](int32_t index) {
            return tensors.has(index) ? StoredTensor{tensors[index]}.type() : Type::kUnknown;
          })};
}

const Operator* find_operator(Span<const Operator> operators, Requirement requirement) {
  for (const Operator& entry : operators) {
    if (compare(entry.id, requirement.id) != 0) continue;
    if (entry.scheme == requirement.scheme || entry.scheme == Scheme::kAny) return &entry;
  }
  return nullptr;
}

bool Requirements::next() {
  if (passes_ == kMaxRequirements) return false;
  found_ = false;
  for (int32_t index = 0; index < model_.subgraph_count(); ++index) consider_subgraph(index);
  current_ = best_;
  ++passes_;
  return found_;
}

void Requirements::consider_subgraph(int32_t index) {
  const Subgraph graph = model_.subgraph(index);
  for (int32_t i = 0; i < graph.operator_count(); ++i) {
    consider(requirement_of(model_, graph, graph.op(i)));
  }
  for (int32_t i = 0; i < graph.tensor_count(); ++i) {
    if (graph.tensor(i).sparsity().present()) consider(kSparseDecoder);
    if (compressed_.find(index, i).present) consider(kCompressionDecoder);
  }
}

void Requirements::consider(Requirement candidate) {
  if (passes_ > 0 && !is_before(current_, candidate)) return;
  if (!found_ || is_before(candidate, best_)) best_ = candidate;
  found_ = true;
}

}  // namespace midge
