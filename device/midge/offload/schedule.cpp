// Partitions are formed in rounds. The first layer that is left decides whether a round is for the
// claimed layers or for the others, and the round then gathers each layer of that kind which does
// not depend on one that it passed over. Plugins are tuned to LiteRT, which gets the same groups.
#include "midge/offload/schedule.h"

#include <string.h>

#include "midge/model/builtin.h"

namespace midge {

Callees callees_of(OperatorId id) {
  if (id.code == builtin::kIf || id.code == builtin::kWhile) return {0, 2};
  if (id.code == builtin::kComposite) return {1, 1};
  return {0, id.code == builtin::kCallOnce ? 1 : 0};
}

Schedule::Schedule(const Model& model, int32_t subgraph, const Arrays& arrays)
    : model_(model),
      graph_(model.subgraph(subgraph)),
      arrays_(arrays),
      index_(subgraph),
      layer_count_(graph_.operator_count()) {
  for (int32_t layer = 0; layer < layer_count_; ++layer) {
    arrays_.order[layer] = layer;
    place(layer) = {nullptr, nullptr, kOnCpu};
  }
}

Schedule Schedule::copy_to(LayerPlace* places, int32_t* order) const {
  Schedule copy = *this;
  copy.arrays_.places = places;
  copy.arrays_.order = order;
  for (int32_t i = 0; i < layer_count_; ++i) {
    places[i] = arrays_.places[i];
    order[i] = arrays_.order[i];
  }
  return copy;
}

bool Schedule::is_claimed(int32_t layer) const {
  return place(layer).accelerator != nullptr && place(layer).partition == kOnCpu;
}

bool Schedule::has_side_effects(int32_t layer) const {
  const StoredOperator op = graph_.op(layer);
  const Vector<int32_t> sides[] = {op.inputs(), op.outputs()};
  for (const Vector<int32_t>& tensors : sides) {
    for (int32_t i = 0; i < tensors.size(); ++i) {
      if (tensors[i] >= 0 && graph_.tensor(tensors[i]).type() == Type::kResource) return true;
    }
  }
  return callees_of(model_.operator_id(op)).count > 0;
}

Span<const int32_t> Schedule::unit_at(size_t position) const {
  const int32_t partition = place(order()[position]).partition;
  size_t end = position + 1;
  while (partition != kOnCpu && end < order().size() && place(order()[end]).partition == partition)
    ++end;
  return {arrays_.order + position, end - position};
}

void Schedule::form_partitions() {
  clear_marks();
  int32_t round = 0;
  for (size_t start = 0; start < order().size();) {
    const bool is_partition = is_claimed(order()[start]);
    const size_t end = gather(start, ++round);
    if (is_partition) {
      for (size_t i = start; i < end; ++i) place(order()[i]).partition = partition_count_;
      ++partition_count_;
    }
    start = end;
  }
}

// Moves this round's layers to `start` and on, and returns where they end. A tensor is marked with
// the round if it comes from a layer that has to wait.
size_t Schedule::gather(size_t start, int32_t round) {
  const bool wants_claimed = is_claimed(order()[start]);
  bool side_effect_waits = false;
  size_t end = start;
  size_t waiting = 0;
  for (size_t position = start; position < order().size();) {
    const Span<const int32_t> unit = unit_at(position);
    position += unit.size();
    const bool is_ordered = has_side_effects(unit[0]);  // No partition has such a layer.
    const bool waits = is_claimed(unit[0]) != wants_claimed || reads_marked(unit, round) ||
                       (is_ordered && side_effect_waits);
    side_effect_waits = side_effect_waits || (waits && is_ordered);
    for (const int32_t layer : unit) {
      if (waits) mark_outputs(layer, round);
      (waits ? arrays_.deferred[waiting++] : arrays_.order[end++]) = layer;
    }
  }
  memcpy(arrays_.order + end, arrays_.deferred, waiting * sizeof(int32_t));
  return end;
}

bool Schedule::reads_marked(Span<const int32_t> layers, int32_t mark) const {
  for (const int32_t layer : layers) {
    const Vector<int32_t> inputs = graph_.op(layer).inputs();
    for (int32_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] >= 0 && arrays_.marks[inputs[i]] == mark) return true;
    }
  }
  return false;
}

void Schedule::mark_outputs(int32_t layer, int32_t mark) const {
  const Vector<int32_t> outputs = graph_.op(layer).outputs();
  for (int32_t i = 0; i < outputs.size(); ++i) arrays_.marks[outputs[i]] = mark;
}

void Schedule::remark(Vector<int32_t> tensors, int32_t from, int32_t to) const {
  for (int32_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i] >= 0 && arrays_.marks[tensors[i]] == from) arrays_.marks[tensors[i]] = to;
  }
}

void Schedule::clear_marks() const {
  memset(arrays_.marks, 0, graph_.tensor_count() * sizeof(int32_t));
}

size_t Schedule::list_border(int32_t partition, Border side, int32_t* tensors) const {
  enum Mark : int32_t { kForeign, kInner, kInput, kOutput };
  clear_marks();
  for (const int32_t layer : order()) {
    if (place(layer).partition == partition) mark_outputs(layer, kInner);
  }
  for (const int32_t layer : order()) {
    const bool is_inside = place(layer).partition == partition;
    remark(graph_.op(layer).inputs(), is_inside ? kForeign : kInner, is_inside ? kInput : kOutput);
  }
  remark(graph_.outputs(), kInner, kOutput);

  size_t count = 0;
  for (int32_t tensor = 0, end = graph_.tensor_count(); tensor < end; ++tensor) {
    if (arrays_.marks[tensor] != (side == Border::kInputs ? kInput : kOutput)) continue;
    if (tensors != nullptr) tensors[count] = tensor;
    ++count;
  }
  return count;
}

}  // namespace midge
