// What an Ethos-U keeps between invocations. Vela reserves a place in the area for each piece, and
// several tensors may name it. But the area's memory may be another model's in between, and reset()
// does not reach it. So each piece lives in midge's state, and is copied in and out around a layer.
#pragma once

#include "midge/loader/loader.h"
#include "midge/loader/node.h"
#include "midge/ops/npu/ethos_u_area.h"

namespace midge {

class EthosUState {
 public:
  EthosUState(Node& node, const EthosUArea& area) : node_(node), area_(area) {}

  // An LSTM's state is a variable tensor. A resource variable is an input that nothing writes.
  static bool is_state(Operand input) { return is_variable(input) || !input.memory().ref; }
  // Vela keeps an output that nothing reads only if it is state.
  bool is_only_state(Operand output) const;

  Status restore(Operand input);
  // Makes such an output another name for its piece.
  Status define(Operand output, const Shape& shape);
  // These two do nothing for a tensor that is not state.
  Status save_input(Operand input);
  Status save_output(Operand output);

 private:
  struct Piece;

  static bool is_variable(Operand input) {
    return input.is_state() && input.stored().is_variable();
  }
  Ref& link_to(Operand tensor) const;
  Piece* find(Operand tensor) const;
  Piece* find_or_add(Operand tensor) const;
  Status save(Piece* piece, Operand tensor);

  Node& node_;
  const EthosUArea& area_;
  int32_t started_at_ = node_.loader().buffers().now();
};

}  // namespace midge
