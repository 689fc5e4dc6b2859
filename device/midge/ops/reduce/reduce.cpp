// Operators that fold some axes of a tensor away.
#include <math.h>

#include "midge/kernels/math/fixed_point.h"
#include "midge/kernels/reduce/reducers.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/common/tuned.h"

namespace midge {
namespace {

struct Folding {
  Operand input;
  Operand output;
  Reduction shape;
  int32_t terms;  // For each result.
};

// Sets a bit for each axis that the second input names, once or more. A scalar has none to name.
Status read_axes(Node& node, int rank, uint32_t& folded) {
  const Operand axes = node.input(1);
  MIDGE_REQUIRE(axes.type() == Type::kInt32 || axes.type() == Type::kInt64, node.bad_type(axes));
  MIDGE_REQUIRE(axes.is_constant(), node.not_constant(axes));
  for (int32_t i = 0; rank > 0 && i < axes.count(); ++i) {
    const int64_t axis = axes.integer(i);
    MIDGE_REQUIRE(axis >= -rank && axis < rank, node.bad_value(axes, axis));
    folded |= 1U << (axis < 0 ? axis + rank : axis);
  }
  return Status::kOk;
}

Status read_folding(Node& node, bool keep_dims, Folding& f) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  f.input = node.input(0);
  f.output = node.output(0);
  const Shape dims = f.input.shape();
  uint32_t folded = 0;
  MIDGE_TRY(read_axes(node, dims.rank(), folded));

  Shape result;
  f.terms = 1;
  for (int axis = 0; axis < dims.rank(); ++axis) {
    const bool is_folded = (folded >> axis & 1) != 0;
    if (is_folded) f.terms *= dims[axis];
    if (!is_folded || keep_dims) result.append(is_folded ? 1 : dims[axis]);
  }
  for (int32_t& size : f.shape.sizes) size = 1;
  uint32_t merged = 0;
  for (int axis = dims.rank() - 1; axis >= 0; --axis) {
    if (dims[axis] != 1 && (folded >> axis & 1) != merged % 2) ++merged;
    f.shape.sizes[merged] *= dims[axis];
  }
  return node.define(f.output, result);
}

// For the operators whose output has the input's type.
Status read_reducer(Node& node, Folding& f) {
  MIDGE_TRY(read_folding(node, node.options().flag(0), f));
  return node.expect_type(f.input.type(), f.output);
}

template <class Op>
Status emit_reduce(Node& node, const Folding& f, const Op& op) {
  return emit_tuned<Reduce<Op>>(node, {f.shape, op}, f.input, f.output);
}

// As TFLM does it: the quotient is cut short, and not normalised again.
Multiplier divided(Multiplier factor, int32_t count) {
  const int32_t bits = lesser<int32_t>(31 - leading_zeros(count), 31 + factor.shift);
  return {static_cast<int32_t>((static_cast<uint64_t>(factor.mantissa) << bits) / count),
          factor.shift - bits};
}

template <class T>
Status emit_quantized_sum(Node& node, const Folding& f, int32_t divisor) {
  using Op = QuantizedSum<T>;
  MIDGE_TRY(node.expect_quantized(f.input, f.output));
  MIDGE_REQUIRE(f.terms <= Op::kMostTerms,
                node.unsupported("It sums over 8 million values. Reduce one axis at a time."));
  const Multiplier factor = divided(ratio(f.input.scale(), f.output.scale()), divisor);
  const auto bias = -static_cast<typename Op::Partial>(f.terms) * f.input.zero_point();
  return emit_reduce(node, f, Op{bias, requantize_to<T>(f.output, factor)});
}

template <class T>
Status emit_quantized_product(Node& node, const Folding& f) {
  MIDGE_TRY(node.expect_quantized(f.input, f.output));
  const auto in = static_cast<double>(f.input.scale());
  const auto out = static_cast<double>(f.output.scale());
  const double factor = f.terms > 0 ? in / pow(out, 1.0 / f.terms) : 1 / out;
  return emit_reduce(
      node, f,
      QuantizedProduct<T>{f.input.zero_point(), requantize_to<T>(f.output, to_multiplier(factor))});
}

// For an Op that picks one of the stored values.
template <class Op>
Status prepare_extreme(Node& node) {
  Folding f;
  MIDGE_TRY(read_reducer(node, f));
  MIDGE_REQUIRE(!kIsQuantized<typename Op::Input> || are_quantized_alike(f.input, f.output),
                node.bad_quantization(f.output));
  return emit_reduce(node, f, Op());
}

template <class Extreme>
Status prepare_truth(Node& node) {
  Folding f;
  MIDGE_TRY(read_reducer(node, f));
  MIDGE_TRY(node.expect_type(Type::kBool, f.input));
  return emit_reduce(node, f, Truth<Extreme>());
}

// The options repeat the output's type.
template <class T>
Status prepare_index_of_extreme(Node& node, bool largest) {
  Folding f;
  MIDGE_TRY(read_folding(node, false, f));
  MIDGE_REQUIRE(node.input(1).count() == 1, node.bad_shape(node.input(1)));
  MIDGE_REQUIRE(f.terms > 0 || f.output.count() == 0, node.bad_shape(f.input));
  if (f.output.type() == Type::kInt64)
    return emit_reduce(node, f, IndexOfExtreme<T, int64_t>{largest});
  MIDGE_TRY(node.expect_type(Type::kInt32, f.output));
  return emit_reduce(node, f, IndexOfExtreme<T, int32_t>{largest});
}

}  // namespace

// The mean of nothing is 0, as in TFLM.
template <class T>
Status prepare_mean(Node& node) {
  Folding f;
  MIDGE_TRY(read_reducer(node, f));
  const int32_t count = greater<int32_t>(f.terms, 1);
  if constexpr (kIsQuantized<T>) {
    return emit_quantized_sum<T>(node, f, count);
  } else {
    return emit_reduce(node, f, Mean<T>{count});
  }
}

template <class T>
Status prepare_sum(Node& node) {
  Folding f;
  MIDGE_TRY(read_reducer(node, f));
  if constexpr (kIsQuantized<T>) {
    return emit_quantized_sum<T>(node, f, 1);
  } else {
    return emit_reduce(node, f, Sum<T>());
  }
}

template <class T>
Status prepare_reduce_prod(Node& node) {
  Folding f;
  MIDGE_TRY(read_reducer(node, f));
  if constexpr (kIsQuantized<T>) {
    return emit_quantized_product<T>(node, f);
  } else {
    return emit_reduce(node, f, Product<T>());
  }
}

template <class T>
Status prepare_reduce_max(Node& node) {
  return prepare_extreme<Largest<T>>(node);
}

template <class T>
Status prepare_reduce_min(Node& node) {
  return prepare_extreme<Smallest<T>>(node);
}

template <class>
Status prepare_reduce_any(Node& node) {
  return prepare_truth<Largest<uint8_t>>(node);
}

template <class>
Status prepare_reduce_all(Node& node) {
  return prepare_truth<Smallest<uint8_t>>(node);
}

template <class T>
Status prepare_arg_max(Node& node) {
  return prepare_index_of_extreme<T>(node, true);
}

template <class T>
Status prepare_arg_min(Node& node) {
  return prepare_index_of_extreme<T>(node, false);
}

}  // namespace midge

#define MIDGE_THIS_IS_reduce 1
#include "midge/ops/common/instantiate.inc"
