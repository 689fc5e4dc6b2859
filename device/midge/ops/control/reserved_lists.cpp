#include "midge/ops/control/reserved_lists.h"

#include "midge/kernels/movement/fill.h"
#include "midge/loader/graph.h"
#include "midge/ops/control/list_hooks.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

constexpr const char* kOpenItems =
    "A TensorList is used before anything shows the shape of its items, so its memory cannot be "
    "planned. Give the TensorArray a full element_shape, or write an item first.";

struct Reservation {
  ListHeader header;
  int32_t length;
  Ref sizes;    // Of an item, as int32 values.
  int8_t rank;  // Of an item, or -1 if that is open.
  Type type;

  // The rest is only for a loop's variable, which has a Reservation of its own.
  Ref initial;         // That of the list which the loop started from.
  Ref step;            // The last one before the loop.
  int32_t moment;      // The loop's first, as BufferList counts them.
  TensorRecord value;  // Its data is null until the variable has memory.
};

Reservation& reservation_at(Node& node, Ref ref) { return *node.loader().at<Reservation>(ref); }

Reservation& reservation_of(Node& node, Operand list) {
  return reservation_at(node, Graph::record_of(list).data);
}

Status point_to_copy(Node& node, Operand list, const Reservation& reservation) {
  const Ref ref = node.loader().keep(sizeof(Reservation));
  MIDGE_TRY(node.loader().memory_status());
  reservation_at(node, ref) = reservation;
  Graph::record_of(list).data = ref;
  return Status::kOk;
}

ItemShape item_of(Operand plain_list) {
  ItemShape item = {true, {}};
  append_dims(item.sizes, plain_list, 1);
  return item;
}

ItemShape item_of(Node& node, const Reservation& reservation) {
  ItemShape item = {reservation.rank >= 0, {}};
  for (int axis = 0; axis < reservation.rank; ++axis) {
    item.sizes.append(node.loader().at<int32_t>(reservation.sizes)[axis]);
  }
  return item;
}

// Adds what `other` knows to `item`. False if they disagree.
bool merge(ItemShape& item, const ItemShape& other) {
  if (!other.has_rank) return true;
  if (!item.has_rank) item = other;
  if (item.sizes.rank() != other.sizes.rank()) return false;
  for (int axis = 0; axis < item.sizes.rank(); ++axis) {
    if (item.sizes[axis] < 0) item.sizes[axis] = other.sizes[axis];
    if (other.sizes[axis] >= 0 && other.sizes[axis] != item.sizes[axis]) return false;
  }
  return true;
}

// Gives memory and a first value to `list`, which has its type and shape. It recurses once for each
// of the nested loops that carry the list.
Status add_memory(Node& node, Reservation& reservation, Operand list) {
  const uint32_t bytes = list.memory().bytes;
  Memory outer_variable;
  if (reservation.initial) {
    Reservation& initial = reservation_at(node, reservation.initial);
    if (initial.initial && !initial.value.data) MIDGE_TRY(add_memory(node, initial, list));
    outer_variable = {initial.value.data, bytes};
  }
  Graph::record_of(list).data = node.scratch(bytes).ref;
  const auto emit_first_value = [&] {
    return outer_variable.ref ? node.emit_copy(outer_variable, list)
                              : node.emit<Fill>({bytes, 1, 0}, Memory(), list);
  };
  if (!reservation.initial) return emit_first_value();

  reservation.value = Graph::record_of(list);
  MIDGE_TRY(node.loader().insert_after(reservation.step, emit_first_value));
  node.loader().buffers().pin(list);
  node.loader().buffers().keep_from(list, reservation.moment);
  return Status::kOk;
}

// Several tensors can name a loop's variable. Makes this one plain if the variable has memory by
// now, or if the outer loop's variable that it started from has.
Status catch_up(Node& node, Operand list) {
  if (!is_reserved(list)) return Status::kOk;
  Reservation& own = reservation_of(node, list);
  const Reservation* known = &own;
  while (!known->value.data && known->initial) known = &reservation_at(node, known->initial);
  if (!known->value.data) return Status::kOk;
  Graph::record_of(list) = known->value;
  return known == &own ? Status::kOk : add_memory(node, own, list);
}

Status settle_like(Node& node, Operand list, Operand like) {
  MIDGE_TRY(catch_up(node, list));
  if (!is_reserved(list)) return Status::kOk;
  return settle_list(node, list, like.rank() > 0 ? item_of(like) : ItemShape());
}

Status enter_loop(Node& node) {
  Loader& loader = node.loader();
  for (int i = 0; i < node.output_count(); ++i) {
    const Operand variable = node.output(i);
    if (!is_reserved(variable)) continue;
    Reservation carried = reservation_of(node, variable);
    carried.initial = Graph::record_of(variable).data;
    carried.step = loader.last_step();
    carried.moment = loader.buffers().now();
    carried.value.data = Ref();
    MIDGE_TRY(point_to_copy(node, variable, carried));
  }
  return Status::kOk;
}

Status leave_loop(Node& node, const Graph& body) {
  for (int i = 0; i < node.output_count(); ++i) {
    const Operand variable = node.output(i);
    const Operand result = body.output(i);
    MIDGE_TRY(catch_up(node, result));
    if (is_reserved(variable) && result.memory().ref == variable.memory().ref) continue;
    MIDGE_TRY(settle_like(node, variable, result));
    MIDGE_TRY(settle_like(node, result, variable));
  }
  // Only now is it certain which lists the loop never looked into. Those are as they were.
  for (int i = 0; i < node.output_count(); ++i) {
    const Operand variable = node.output(i);
    MIDGE_TRY(catch_up(node, variable));
    MIDGE_TRY(catch_up(node, body.output(i)));
    if (is_reserved(variable)) {
      Graph::record_of(variable).data = reservation_of(node, variable).initial;
    }
  }
  return Status::kOk;
}

constexpr ListHooks kListHooks = {&enter_loop, &leave_loop, &settle_like};

}  // namespace

Status reserve_list(Node& node, Operand output, Type type, int32_t length, const ItemShape& item) {
  Loader& loader = node.loader();
  MIDGE_REQUIRE(!output.memory().ref, loader.fail(Problem::kRewrittenTensor, output.index()));
  const int rank = item.sizes.rank();
  Reservation reservation = {};
  reservation.header.hooks = &kListHooks;
  reservation.length = length;
  reservation.sizes = loader.keep(rank * sizeof(int32_t));
  reservation.rank = static_cast<int8_t>(item.has_rank ? rank : -1);
  reservation.type = type;
  MIDGE_TRY(point_to_copy(node, output, reservation));
  for (int axis = 0; axis < rank; ++axis) {
    loader.at<int32_t>(reservation.sizes)[axis] = item.sizes[axis];
  }
  return Status::kOk;
}

int32_t length_of_list(Node& node, Operand list) {
  return is_reserved(list) ? reservation_of(node, list).length : list.dim(0);
}

Status settle_list(Node& node, Operand list, const ItemShape& item) {
  MIDGE_TRY(catch_up(node, list));
  if (!is_reserved(list)) {
    MIDGE_REQUIRE(list.rank() > 0 && bytes_per_element(list) != 0, node.bad_type(list));
    ItemShape own = item_of(list);
    return merge(own, item) ? Status::kOk : node.bad_shape(list);
  }
  Reservation& reservation = reservation_of(node, list);
  ItemShape known = item_of(node, reservation);
  MIDGE_REQUIRE(merge(known, item), node.bad_shape(list));
  Shape shape = Shape::of(reservation.length);
  bool is_whole = known.has_rank;
  for (const int32_t size : known.sizes) {
    is_whole = is_whole && size >= 0;
    shape.append(size);
  }
  MIDGE_REQUIRE(is_whole, node.unsupported(kOpenItems));
  Graph::record_of(list).type = reservation.type;
  MIDGE_TRY(node.graph().set_shape(list, shape));
  return add_memory(node, reservation, list);
}

}  // namespace midge
