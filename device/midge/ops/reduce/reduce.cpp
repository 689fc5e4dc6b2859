// Operators that fold some axes of a tensor away.
#include <math.h>

#include "midge/kernels/reduce/reducers.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/common/tuned.h"
#include "midge/ops/reduce/folding.h"

namespace midge {
namespace {

template <class Op>
Status emit_reduce(Node& node, const Folding& f, const Op& op) {
  return emit_tuned<Reduce<Op>>(node, {f.shape, op}, f.input, f.output);
}

template <class T>
Status emit_quantized_sum(Node& node, const Folding& f, int32_t divisor) {
  QuantizedSum<T> op = {};
  MIDGE_TRY(read_quantized_sum(node, f, op));
  op.output.multiplier = divided(op.output.multiplier, divisor);
  return emit_reduce(node, f, op);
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
