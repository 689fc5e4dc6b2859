// What the operators that broadcast their inputs have in common.
#pragma once

#include "midge/kernels/elementwise/binary.h"
#include "midge/kernels/elementwise/broadcast.h"
#include "midge/loader/node.h"
#include "midge/ops/common/tuned.h"

namespace midge {

// Gives the node's output the shape that its inputs, at most three, broadcast to.
Status define_broadcast(Node& node, Broadcast& broadcast);

struct BinaryOperands {
  Operand a;
  Operand b;
  Operand output;
  Broadcast shape;
};

// Checks that there are two inputs and one output, of these types, and defines the output.
Status read_binary(Node& node, Type a, Type b, Type output, BinaryOperands& operands);

template <class T>
Status read_binary(Node& node, BinaryOperands& operands) {
  return read_binary(node, TypeOf<T>::kValue, TypeOf<T>::kValue, TypeOf<T>::kValue, operands);
}

template <class Op>
Status emit_binary(Node& node, const BinaryOperands& operands, const Op& op) {
  return emit_tuned<Binary<Op>>(node, {operands.shape, op}, operands.a, operands.b,
                                operands.output);
}

// For an Op without parameters, on one type.
template <class Op>
Status prepare_binary(Node& node) {
  BinaryOperands operands;
  MIDGE_TRY(read_binary<typename CallOf<Op>::Input>(node, operands));
  return emit_binary(node, operands, Op());
}

}  // namespace midge
