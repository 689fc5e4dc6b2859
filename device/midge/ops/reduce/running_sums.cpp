// CUMSUM and ADD_N, which add values of one quantisation in turn.
#include "midge/kernels/elementwise/arithmetic.h"
#include "midge/kernels/elementwise/cast.h"
#include "midge/kernels/reduce/cumulative_sum.h"
#include "midge/kernels/reduce/reducers.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/common/tuned.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

Status read_finish(Node& node, int32_t terms, FinishSum& finish) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_quantized(input, output));
  MIDGE_REQUIRE(terms <= QuantizedSum<int8_t>::kMostTerms, node.bad_shape(input));
  const Multiplier factor = ratio(input.scale(), output.scale(), -FinishSum::kFractionBits);
  finish = {0, requantize_to<int8_t>(output, factor)};
  return Status::kOk;
}

template <class Op>
Status emit_cumulative_sum(Node& node, int axis, const Op& op) {
  enum Option { kExclusive, kReverse };
  const Shape shape = node.input(0).shape();
  const Table options = node.options();
  return node.emit<CumulativeSum<Op>>(
      {shape.product(0, axis), shape[axis], shape.product(axis + 1, shape.rank()),
       options.flag(kExclusive), options.flag(kReverse), op},
      node.input(0), node.output(0));
}

// The sum is kept in 32 bits until the last input has joined it.
Status emit_add_n_int8(Node& node, const Broadcast& flat) {
  const Operand first = node.input(0);
  FinishSum finish;
  MIDGE_TRY(read_finish(node, node.input_count(), finish));
  finish.zero = node.input_count() * first.zero_point();
  const Memory sum = node.scratch(int64_t{first.count()} * 4);
  using Widen = Cast<PlainFormat<int8_t>, PlainFormat<int32_t>>;
  MIDGE_TRY(node.emit<Unary<Widen>>({first.count(), {}}, first, sum));
  for (int i = 1; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    MIDGE_REQUIRE(are_quantized_alike(input, first), node.bad_quantization(input));
    MIDGE_TRY(node.emit<Binary<Accumulate<int8_t>>>({flat, {}}, sum, input, sum));
  }
  return node.emit<Unary<FinishSum>>({first.count(), finish}, sum, node.output(0));
}

}  // namespace

template <class T>
Status prepare_cumsum(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand input = node.input(0);
  MIDGE_TRY(node.expect_type(input.type(), node.output(0)));
  int32_t axis = 0;
  MIDGE_TRY(read_axis(node, node.input(1), input.rank(), axis));
  MIDGE_TRY(node.define(node.output(0), input.shape()));
  if constexpr (kIsQuantized<T>) {
    RunningSum8 op = {input.zero_point(), {}};
    MIDGE_TRY(read_finish(node, input.dim(axis), op.finish));
    return emit_cumulative_sum(node, axis, op);
  } else {
    return emit_cumulative_sum(node, axis, Sum<T>());
  }
}

template <class T>
Status prepare_add_n(Node& node) {
  const int count = greater(node.input_count(), 2);
  MIDGE_TRY(node.expect_operands(count, count, 1));
  const Operand first = node.input(0);
  const Operand output = node.output(0);
  for (int i = 1; i < count; ++i) {
    MIDGE_TRY(node.expect_type(first.type(), node.input(i), output));
    MIDGE_REQUIRE(node.input(i).shape() == first.shape(), node.bad_shape(node.input(i)));
  }
  MIDGE_TRY(node.define(output, first.shape()));
  const Broadcast flat = {{first.count()}, 1, {}};
  if constexpr (kIsQuantized<T>) {
    return emit_add_n_int8(node, flat);
  } else {
    for (int i = 1; i < count; ++i) {
      MIDGE_TRY(emit_tuned<Binary<Add<T>>>(node, {flat, {{lowest<T>(), highest<T>()}}},
                                           i == 1 ? first : output, node.input(i), output));
    }
    return Status::kOk;
  }
}

}  // namespace midge

#define MIDGE_THIS_IS_running_sums 1
#include "midge/ops/common/instantiate.inc"
