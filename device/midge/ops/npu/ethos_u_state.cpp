#include "midge/ops/npu/ethos_u_state.h"

#include "midge/loader/graph.h"
#include "midge/ops/common/shared_record.h"

namespace midge {
namespace {

// Below those of CALL_ONCE and of resource variables.
int32_t number_of(Stretch place) { return -2 - static_cast<int32_t>(place.offset); }

bool lists(Vector<int32_t> tensors, int32_t tensor) {
  for (int32_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i] == tensor) return true;
  }
  return false;
}

}  // namespace

struct EthosUState::Piece {
  SharedRecord link;
  uint32_t bytes;
  int32_t saved_at;  // The step that last did, so that a layer does it once for all names.

  Memory memory() const { return {link.value.data, bytes}; }
};

Status EthosUState::restore(Operand input) {
  const Piece* piece = find_or_add(input);
  MIDGE_TRY(node_.loader().memory_status());
  return node_.emit_copy(piece->memory(), area_.part(area_.planned(input)));
}

Status EthosUState::define(Operand output, const Shape& shape) {
  if (is_variable(output)) return Status::kOk;  // It is an input too.
  MIDGE_REQUIRE(!output.memory().ref,
                node_.loader().fail(Problem::kRewrittenTensor, output.index()));
  MIDGE_TRY(node_.graph().set_shape(output, shape));
  if (const Piece* piece = find_or_add(output)) Graph::record_of(output).data = piece->memory().ref;
  return node_.loader().memory_status();
}

Status EthosUState::save_input(Operand input) {
  return is_variable(input) ? save(find(input), input) : Status::kOk;
}

Status EthosUState::save_output(Operand output) { return save(find(output), output); }

Status EthosUState::save(Piece* piece, Operand tensor) {
  if (piece == nullptr || piece->saved_at >= started_at_) return node_.loader().memory_status();
  piece->saved_at = node_.loader().buffers().now();
  return node_.emit_copy(area_.part(area_.planned(tensor)), piece->memory());
}

Ref& EthosUState::link_to(Operand tensor) const {
  Loader& loader = node_.loader();
  const Stretch place = area_.planned(tensor);
  return link_to_shared(loader, place.offset / kBufferAlignment, [&](Ref ref) {
    return loader.at<SharedRecord>(ref)->number == number_of(place) &&
           loader.at<Piece>(ref)->bytes == place.bytes;
  });
}

EthosUState::Piece* EthosUState::find(Operand tensor) const {
  return node_.loader().at<Piece>(link_to(tensor));
}

// Null if the arena is exhausted.
EthosUState::Piece* EthosUState::find_or_add(Operand tensor) const {
  if (Piece* known = find(tensor)) return known;
  Loader& loader = node_.loader();
  const Ref ref = loader.keep(sizeof(Piece));
  if (!ref) return nullptr;
  const Stretch place = area_.planned(tensor);
  const Memory memory =
      is_variable(tensor) ? tensor.memory() : node_.state(place.bytes, zero_pattern(tensor));
  Piece& piece = *loader.at<Piece>(ref);
  piece = {{{}, Ref(), Ref(), number_of(place), {}}, place.bytes, -1};
  piece.link.value.data = memory.ref;
  link_to(tensor) = ref;
  return &piece;
}

bool EthosUState::is_only_state(Operand output) const {
  const Subgraph& graph = node_.graph().stored();
  if (lists(graph.outputs(), output.index())) return false;
  for (int32_t i = node_.loader().position().layer + 1; i < graph.operator_count(); ++i) {
    if (lists(graph.op(i).inputs(), output.index())) return false;
  }
  return true;
}

}  // namespace midge
