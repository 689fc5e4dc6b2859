// Operators that give a shape, or make a tensor from one.
#include "midge/kernels/movement/shape.h"

#include "midge/kernels/movement/fill.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

Status define_integers(Node& node, const Shape& shape, const Shape& values) {
  const Operand output = node.output(0);
  const bool wide = output.type() == Type::kInt64;
  MIDGE_REQUIRE(wide || output.type() == Type::kInt32, node.bad_type(output));
  void* elements = nullptr;
  MIDGE_TRY(node.define_constant(output, shape, elements));
  for (int i = 0; i < values.rank(); ++i) {
    if (wide) {
      static_cast<int64_t*>(elements)[i] = values[i];
    } else {
      static_cast<int32_t*>(elements)[i] = values[i];
    }
  }
  return Status::kOk;
}

}  // namespace

template <class>
Status prepare_shape(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  return define_integers(node, Shape::of(node.input(0).rank()), node.input(0).shape());
}

template <class>
Status prepare_rank(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  node.accept_bounded();
  return define_integers(node, Shape(), Shape::of(node.input(0).rank()));
}

template <class T>
Status prepare_broadcast_args(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand a = node.input(0);
  const Operand b = node.input(1);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(TypeOf<T>::kValue, a, b, output));
  MIDGE_TRY(node.expect_rank(a, 1));
  MIDGE_TRY(node.expect_rank(b, 1));
  MIDGE_TRY(node.define(output, Shape::of(greater(a.count(), b.count()))));
  return node.emit<BroadcastShapes<T>>({a.count(), b.count()}, a, b, output);
}

template <class>
Status prepare_fill(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand output = node.output(0);
  MIDGE_TRY(expect_element(node, node.input(1), output));
  Shape shape;
  MIDGE_TRY(node.read_integers(node.input(0), shape));
  MIDGE_TRY(node.define(output, shape));
  return emit_fill(node, output, node.input(1));
}

// A quantised zero is the zero point. TFLM writes the code 0, whatever that stands for.
template <class>
Status prepare_zeros_like(Node& node) {
  MIDGE_TRY(expect_mover(node, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  if (input.count() > 2 * kMaxRank) {
    MIDGE_TRY(node.define(output, input.shape()));
    return emit_fill(node, output);
  }
  // It may be needed at load, as a list of indices or paddings.
  void* elements = nullptr;
  MIDGE_TRY(node.define_constant(output, input.shape(), elements));
  Filler(bytes_per_element(output), zero_pattern(output)).fill(elements, output.memory().bytes);
  return Status::kOk;
}

template <class T>
Status prepare_range(Node& node) {
  MIDGE_TRY(node.expect_operands(3, 3, 1));
  const Operand start = node.input(0);
  const Operand limit = node.input(1);
  const Operand delta = node.input(2);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(TypeOf<T>::kValue, output));
  bool is_known = true;
  for (int i = 0; i < 3; ++i) {
    MIDGE_TRY(expect_element(node, node.input(i), output));
    is_known = is_known && node.input(i).is_constant();
  }
  const int32_t count =
      is_known ? Range<T>::count_of(start.value<T>(0), limit.value<T>(0), delta.value<T>(0))
               : promised_dim(output, 1, 0);
  MIDGE_REQUIRE(count >= 0,
                is_known ? node.unsupported("Its step never leads from its start to its limit.")
                         : node.variable_shape(output));
  MIDGE_TRY(node.define(output, Shape::of(count)));
  return node.emit<Range<T>>({count}, start, limit, delta, output);
}

}  // namespace midge

#define MIDGE_THIS_IS_shape 1
#include "midge/ops/common/instantiate.inc"
