// Comparisons, logical and bitwise operators, and selection.
#include "midge/kernels/elementwise/logic.h"

#include <float.h>

#include "midge/ops/common/prepare.h"
#include "midge/ops/elementwise/broadcast.h"
#include "midge/ops/elementwise/unary.h"

namespace midge {
namespace {

Status prepare_logical(Node& node, Logical function) {
  BinaryOperands x;
  MIDGE_TRY(read_binary<bool>(node, x));
  return emit_binary(node, x, function);
}

template <class T>
Status emit_quantized_compare(Node& node, const BinaryOperands& x, Relation relation) {
  // Plain integers are quantised values with a scale of 1.
  const Multiplier one = ratio(1, 1);
  QuantizedCompare<T> op = {{0, one}, {0, one}, relation};
  if (has_scale(x.a) || has_scale(x.b)) {
    MIDGE_TRY(node.expect_quantized(x.a, x.b));
    // Only the ratio of the scales matters. 16-bit values get all the precision that fits, and
    // 8-bit ones keep a quirk of TFLM's: they are rounded to 1/256, so close values are equal.
    const float finest = greater(greater(x.a.scale(), x.b.scale()) / 64, FLT_MIN);
    const float unit = sizeof(T) == 1 ? greater(finest, 1.0F) : finest;
    op.a = {x.a.zero_point(), ratio(x.a.scale(), unit)};
    op.b = {x.b.zero_point(), ratio(x.b.scale(), unit)};
  }
  return emit_binary(node, x, op);
}

template <class T>
Status prepare_comparison(Node& node, Relation relation) {
  if constexpr (kIsSame<T, bool>) {
    return prepare_logical(node, {relation.equal, relation.less, relation.equal});
  } else {
    BinaryOperands x;
    MIDGE_TRY(read_binary(node, TypeOf<T>::kValue, TypeOf<T>::kValue, Type::kBool, x));
    if constexpr (kIsQuantized<T>) {
      return emit_quantized_compare<T>(node, x, relation);
    } else {
      return emit_binary(node, x, Compare<T>{relation});
    }
  }
}

Status check_select(Node& node) {
  MIDGE_TRY(node.expect_operands(3, 3, 1));
  MIDGE_TRY(node.expect_type(Type::kBool, node.input(0)));
  return node.expect_type(node.input(1).type(), node.input(2), node.output(0));
}

// It only moves values, so one kernel serves every type of a size.
Status emit_select(Node& node, const Broadcast& shape) {
  const auto emit = [&](auto tag) {
    return node.emit<Select<typename decltype(tag)::Is>>(shape, node.input(0), node.input(1),
                                                         node.input(2), node.output(0));
  };
  switch (type_bits(node.output(0).type())) {
    case 8:
      return emit(Tag<uint8_t>());
    case 16:
      return emit(Tag<uint16_t>());
    case 32:
      return emit(Tag<uint32_t>());
    case 64:
      return emit(Tag<uint64_t>());
    default:
      return node.bad_type(node.input(1));
  }
}

}  // namespace

template <class T>
Status prepare_equal(Node& node) {
  return prepare_comparison<T>(node, {0, 1, 0, 0});
}

template <class T>
Status prepare_not_equal(Node& node) {
  return prepare_comparison<T>(node, {1, 0, 1, 1});
}

template <class T>
Status prepare_less(Node& node) {
  return prepare_comparison<T>(node, {1, 0, 0, 0});
}

template <class T>
Status prepare_less_equal(Node& node) {
  return prepare_comparison<T>(node, {1, 1, 0, 0});
}

template <class T>
Status prepare_greater(Node& node) {
  return prepare_comparison<T>(node, {0, 0, 1, 0});
}

template <class T>
Status prepare_greater_equal(Node& node) {
  return prepare_comparison<T>(node, {0, 1, 1, 0});
}

template <class>
Status prepare_logical_and(Node& node) {
  return prepare_logical(node, {0, 0, 1});
}

template <class>
Status prepare_logical_or(Node& node) {
  return prepare_logical(node, {0, 1, 1});
}

// A loop is smaller than a table here.
template <class>
Status prepare_logical_not(Node& node) {
  MIDGE_TRY(define_unary(node));
  const Operand input = node.input(0);
  MIDGE_TRY(node.expect_type(Type::kBool, input));
  return node.emit<Unary<LogicalNot>>({input.count(), {}}, input, node.output(0));
}

template <class T>
Status prepare_bitwise_xor(Node& node) {
  return prepare_binary<BitwiseXor<T>>(node);
}

template <class T>
Status prepare_right_shift(Node& node) {
  return prepare_binary<RightShift<T>>(node);
}

template <class>
Status prepare_select_v2(Node& node) {
  MIDGE_TRY(check_select(node));
  Broadcast shape;
  MIDGE_TRY(define_broadcast(node, shape));
  return emit_select(node, shape);
}

// Here a condition of rank 1 runs along the first axis, not the last.
template <class>
Status prepare_select(Node& node) {
  MIDGE_TRY(check_select(node));
  const Operand condition = node.input(0);
  const Operand a = node.input(1);
  if (condition.rank() != 1 || condition.count() == 1 || a.rank() <= 1)
    return prepare_select_v2(node);
  MIDGE_REQUIRE(condition.dim(0) == a.dim(0), node.bad_shape(condition));
  MIDGE_REQUIRE(node.input(2).shape() == a.shape(), node.bad_shape(node.input(2)));
  MIDGE_TRY(node.define(node.output(0), a.shape()));
  if (a.count() == 0) return Status::kOk;
  return emit_select(node, {{a.count() / a.dim(0), a.dim(0)}, 2, {1, 0, 0}});
}

// Of booleans only, which is what the subgraph of a scatter or a window reduction needs.
template <class>
Status prepare_stablehlo_and(Node& node) {
  return prepare_logical_and(node);
}

template <class>
Status prepare_stablehlo_or(Node& node) {
  return prepare_logical_or(node);
}

}  // namespace midge

#define MIDGE_THIS_IS_logic 1
#include "midge/ops/common/instantiate.inc"
