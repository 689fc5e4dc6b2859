// WHERE, UNIQUE and SEGMENT_SUM, whose outputs have room for a result from every element.
#include "midge/kernels/search/find.h"

#include "midge/ops/bounded/follow_rows.h"
#include "midge/ops/movement/segments.h"

namespace midge {
namespace {

Status read_keys(Node& node, Operand input, ElementKeys& keys) {
  const Type type = input.type();
  const uint8_t bytes = bytes_per_element(input);
  MIDGE_REQUIRE(bytes != 0 && type != Type::kComplex64 && type != Type::kComplex128,
                node.bad_type(input));
  const bool is_float = type == Type::kFloat32 || type == Type::kFloat16 ||
                        type == Type::kBfloat16 || type == Type::kFloat64;
  keys = {input.count(), bytes, is_float};
  return Status::kOk;
}

}  // namespace

template <class>
Status prepare_where(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(Type::kInt64, output));
  FindNonZero::Params params = {{}, {}, input.rank(), input.count()};
  MIDGE_TRY(read_keys(node, input, params.keys));
  for (int axis = 0; axis < input.rank(); ++axis) params.dims[axis] = input.dim(axis);
  for (int32_t i = 0; input.is_constant() && i < params.keys.count; ++i) {
    if (params.keys.at(input.data(), i) == 0) --params.capacity;
  }
  const Shape shape = Shape::of(params.capacity, input.rank());
  if (!input.is_constant()) follow_bounded_rows(node);
  MIDGE_TRY(input.is_constant() ? node.define(output, shape) : node.define_bounded(output, shape));
  return node.emit<FindNonZero>(params, input, output, output.extent());
}

template <class>
Status prepare_unique(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 2));
  const Operand input = node.input(0);
  const Operand values = node.output(0);
  const Operand places = node.output(1);
  MIDGE_TRY(node.expect_rank(input, 1));
  MIDGE_TRY(node.expect_type(input.type(), values));
  ElementKeys keys = {};
  MIDGE_TRY(read_keys(node, input, keys));
  follow_bounded_rows(node);
  MIDGE_TRY(node.define_bounded(values, input.shape()));
  MIDGE_TRY(node.define(places, input.shape()));
  if (places.type() == Type::kInt64) {
    return node.emit<FindUnique<int64_t>>(keys, input, values, places, values.extent());
  }
  MIDGE_TRY(node.expect_type(Type::kInt32, places));
  return node.emit<FindUnique<int32_t>>(keys, input, values, places, values.extent());
}

// Ids count up from 0, so unless they are known, each row may be a segment.
template <class T>
Status prepare_segment_sum(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand ids = node.input(1);
  MIDGE_TRY(expect_indices(node, ids));
  MIDGE_TRY(node.expect_rank(ids, 1));
  int32_t segments = ids.count();
  if (ids.is_constant() && segments > 0) {
    const int64_t last = ids.integer(segments - 1);
    MIDGE_REQUIRE(last >= 0 && last < kMaxBytes, node.bad_value(ids, last));
    segments = static_cast<int32_t>(last) + 1;
  }
  if (!ids.is_constant()) follow_bounded_rows(node);
  return lower_segments<T, segment::Sum<T>>(node, segments, true);
}

}  // namespace midge

#define MIDGE_THIS_IS_find 1
#include "midge/ops/common/instantiate.inc"
