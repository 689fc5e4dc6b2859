#include "midge/ops/elementwise/unary.h"

namespace midge {

Status define_like_input(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  return node.define(node.output(0), node.input(0).shape());
}

Status define_unary(Node& node) {
  MIDGE_TRY(define_like_input(node));
  return node.expect_type(node.input(0).type(), node.output(0));
}

Status define_quantized_unary(Node& node) {
  MIDGE_TRY(define_unary(node));
  return node.expect_quantized(node.input(0), node.output(0));
}

}  // namespace midge
