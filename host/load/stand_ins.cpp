#include "load/stand_ins.h"

#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/loader/requirement.h"

namespace midge::host {
namespace {

Status prepare_stand_in(Node& node) {
  const StoredOperator stored = node.graph().stored().op(node.loader().position().layer);
  if (compare(node.loader().model().operator_id(stored), "ethos-u") == 0)
    MIDGE_TRY(node.graph().bind_planned_operands(node));
  for (int i = 0; i < node.output_count(); ++i) MIDGE_TRY(define_as_stored(node, node.output(i)));
  return Status::kOk;
}

}  // namespace

Status define_as_stored(Node& node, Operand output) {
  Shape shape;
  MIDGE_TRY(node.graph().stored_shape(output, shape));
  return node.define(output, shape);
}

std::vector<Operator> with_stand_ins(Bytes model, Span<const Operator> operators) {
  // midge's own "ethos-u" needs the device's driver even to load.
  std::vector<Operator> all = {{"ethos-u", prepare_stand_in, Scheme::kAny}};
  all.insert(all.end(), operators.begin(), operators.end());
  const File file = file_of(model);
  if (!Model::has_identifier(file)) return all;
  const Model view(file);
  for (Requirements needed(view); needed.next();) {
    if (find_operator(operators, needed.current()) == nullptr)
      all.push_back({needed.current().id, prepare_stand_in, Scheme::kAny});
  }
  return all;
}

bool is_stand_in(const Operator& entry) { return entry.prepare == prepare_stand_in; }

}  // namespace midge::host
