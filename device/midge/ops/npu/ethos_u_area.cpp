#include "midge/ops/npu/ethos_u_area.h"

#include "midge/kernels/npu/ethos_u.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"

namespace midge {
namespace {

template <class Predicate>
bool any_of(const Graph& graph, Vector<int32_t> tensors, Predicate predicate) {
  for (int32_t i = 0; i < tensors.size(); ++i) {
    if (predicate(graph.tensor(tensors[i]))) return true;
  }
  return false;
}

// Among the layer's operands that are planned memory, `tensor` itself aside.
template <class Predicate>
bool any_neighbour(const Graph& graph, StoredOperator layer, Operand tensor, Predicate predicate) {
  const auto matches = [&](Operand other) {
    return other.index() != tensor.index() && other.memory().is_buffer() && predicate(other);
  };
  return any_of(graph, layer.inputs(), matches) || any_of(graph, layer.outputs(), matches);
}

// The extent is the buffer after the tensor's own, so the two move together.
Status copy_outside(Node& node, Operand tensor) {
  const Memory copy = node.scratch(tensor.memory().bytes);
  if (tensor.is_bounded())
    MIDGE_TRY(node.emit_copy(tensor.extent(), node.scratch(sizeof(int32_t))));
  MIDGE_TRY(node.emit_copy(tensor, copy));
  Graph::record_of(tensor).data = copy.ref;
  return Status::kOk;
}

}  // namespace

bool has_stored_shape(Operand tensor) {
  const Vector<int32_t> stored = tensor.stored().shape();
  int axis = 0;
  const auto skip_ones = [&] {
    while (axis < tensor.rank() && tensor.dim(axis) == 1) ++axis;
  };
  for (int32_t i = 0; i < stored.size(); ++i) {
    skip_ones();
    if (stored[i] != 1 && tensor.dim(axis++) != stored[i]) return false;
  }
  skip_ones();
  return axis == tensor.rank();
}

EthosUArea::EthosUArea(Node& node)
    : node_(node), plan_(node.loader().model(), node.graph().index()) {}

Status EthosUArea::open(Operand scratch, Operand fast_scratch) {
  Loader& loader = node_.loader();
  Sequel& sequel = loader.sequel();
  const bool follows = !node_.graph().is_called() && sequel.function == &settle_outputs;
  if (!follows) MIDGE_TRY(check_plan());
  const Operand both[] = {scratch, fast_scratch};
  for (const Operand tensor : both) {
    const bool is_placed = plan_.offset(tensor.index()) != OfflinePlan::kUnplanned;
    MIDGE_REQUIRE(is_placed || tensor.count() == 0, damaged(tensor));
  }
  scratch_ = planned(scratch);
  const uint32_t bytes = greater(scratch_.end(), planned(fast_scratch).end());
  if (follows) {
    rejoin();
    return bytes <= whole_.bytes ? Status::kOk : damaged(scratch);
  }

  whole_ = node_.scratch(bytes);
  MIDGE_TRY(loader.memory_status());
  loader.buffers().pin(whole_);
  is_shared_ = !node_.graph().is_called() && sequel.function == nullptr && loader.shares_memory() &&
               loader.request().options.placement == nullptr;
  if (!is_shared_) return Status::kOk;
  sequel = {&settle_outputs, whole_.ref};
  if (loader.request().options.keep < Keep::kInputs) adopt_earlier_tensors();
  return loader.memory_status();
}

void EthosUArea::rejoin() {
  Loader& loader = node_.loader();
  whole_.ref = loader.sequel().record;
  whole_.bytes = loader.buffers().bytes_of(loader.buffers().place_of(whole_).buffer);
  is_shared_ = true;
}

Status EthosUArea::check_plan() const {
  MIDGE_REQUIRE(plan_.present() && plan_.lists_every_tensor(),
                node_.loader().fail(Problem::kInconsistent, -1, 0, 0,
                                    "Vela's memory plan, the metadata OfflineMemoryAllocation, is "
                                    "missing or does not list the model's tensors."));
  const Graph& graph = node_.graph();
  for (int32_t i = 0; i < graph.stored().tensor_count(); ++i) {
    const int32_t offset = plan_.offset(i);
    const bool is_possible =
        static_cast<uint32_t>(offset) <= kMaxBytes && offset % EthosU::kAlignment == 0;
    MIDGE_REQUIRE(is_possible || offset == OfflinePlan::kUnplanned, damaged(graph.tensor(i)));
  }
  return Status::kOk;
}

Status EthosUArea::damaged(Operand tensor) const {
  return node_.loader().fail(
      Problem::kInconsistent, tensor.index(), 0, 0,
      "Vela's memory plan puts a tensor outside the scratch tensor, or off a "
      "multiple of 16 bytes.");
}

Stretch EthosUArea::planned(Operand tensor) const {
  return {static_cast<uint32_t>(greater<int32_t>(plan_.offset(tensor.index()), 0)),
          tensor.memory().bytes};
}

Status EthosUArea::expect_addressable(Operand tensor) const {
  const bool is_placed = plan_.offset(tensor.index()) != OfflinePlan::kUnplanned;
  return is_placed && scratch_.contains(planned(tensor)) ? Status::kOk : damaged(tensor);
}

Status EthosUArea::bring_in(Operand input) const {
  return holds(input) ? Status::kOk : node_.emit_copy(input, part(planned(input)));
}

Status EthosUArea::take_out(Operand output) const {
  if (!is_shared_) return node_.emit_copy(part(planned(output)), output);
  move_in(output);
  return node_.loader().memory_status();
}

// Those were made before anyone knew of the area. If two share a buffer, as a reshape and its input
// do, that lives longer than Vela took either to, so all of them are left to midge's planner.
void EthosUArea::adopt_earlier_tensors() const {
  const Graph& graph = node_.graph();
  const int32_t layers = node_.loader().position().layer;
  for (int32_t i = 0; i < layers; ++i) {
    const StoredOperator layer = graph.stored().op(i);
    const auto shares = [&](Operand output) { return shares_a_buffer(layer, output); };
    if (any_of(graph, layer.outputs(), shares)) return;
  }
  // The inputs count as the outputs of a layer without operands.
  for (int32_t i = -1; i < layers; ++i) {
    const StoredOperator layer = i < 0 ? StoredOperator() : graph.stored().op(i);
    const Vector<int32_t> made = i < 0 ? graph.stored().inputs() : layer.outputs();
    for (int32_t j = 0; j < made.size(); ++j) {
      if (may_move_in(layer, graph.tensor(made[j]))) move_in(graph.tensor(made[j]));
    }
  }
}

// Runs after each layer from the first ethos-u on.
Status EthosUArea::settle_outputs(Node& node) {
  Loader& loader = node.loader();
  const int32_t layer = loader.position().layer;
  EthosUArea area(node);
  area.rejoin();
  for (int i = 0; i < node.output_count(); ++i) {
    MIDGE_TRY(area.settle(node.graph().stored().op(layer), node.output(i)));
  }
  if (layer == node.graph().stored().operator_count() - 1) loader.sequel() = {};
  return loader.memory_status();
}

Status EthosUArea::settle(StoredOperator layer, Operand output) const {
  if (!holds(output)) {
    if (may_move_in(layer, output) && !shares_a_buffer(layer, output)) move_in(output);
    return Status::kOk;
  }
  const Stretch place = planned(output);
  const uint32_t offset = node_.loader().buffers().place_of(output).offset;
  if (has_room_for(output) && offset == place.offset) return Status::kOk;
  // It is a view of a tensor whose bytes Vela may have given to another from here on.
  if (!may_move_in(layer, output)) return copy_outside(node_, output);
  const Memory moved = part(place);
  MIDGE_TRY(node_.emit_copy(output, moved));
  Graph::record_of(output).data = moved.ref;
  return Status::kOk;
}

bool EthosUArea::holds(Operand tensor) const {
  const BufferList& buffers = node_.loader().buffers();
  return tensor.memory().is_buffer() &&
         buffers.place_of(tensor).buffer == buffers.place_of(whole_).buffer;
}

bool EthosUArea::has_room_for(Operand tensor) const {
  return plan_.offset(tensor.index()) != OfflinePlan::kUnplanned && !tensor.is_bounded() &&
         has_stored_shape(tensor) && planned(tensor).end() <= whole_.bytes;
}

// A kernel has not agreed to any overlap of its operands that the plan may have.
bool EthosUArea::may_move_in(StoredOperator layer, Operand tensor) const {
  const auto is_in_the_way = [&](Operand other) {
    return holds(other) && planned(other).overlaps(planned(tensor));
  };
  return tensor.memory().is_buffer() && has_room_for(tensor) &&
         !any_neighbour(node_.graph(), layer, tensor, is_in_the_way);
}

bool EthosUArea::shares_a_buffer(StoredOperator layer, Operand output) const {
  if (!output.memory().is_buffer()) return false;
  const BufferList& buffers = node_.loader().buffers();
  const int32_t buffer = buffers.place_of(output).buffer;
  const auto lies_in_it = [&](Operand other) { return buffers.place_of(other).buffer == buffer; };
  return buffers.bytes_of(buffer) != output.memory().bytes ||
         any_neighbour(node_.graph(), layer, output, lies_in_it);
}

// Whatever wrote the tensor's buffer now writes the area.
void EthosUArea::move_in(Operand tensor) const {
  const Memory place = part(planned(tensor));
  if (place.ref) node_.loader().buffers().merge(tensor, place);
}

}  // namespace midge
