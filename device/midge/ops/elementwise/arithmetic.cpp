// Arithmetic on two or more tensors.
#include "midge/kernels/elementwise/arithmetic.h"

#include "midge/kernels/elementwise/complex.h"
#include "midge/kernels/elementwise/division.h"
#include "midge/ops/common/activation.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/common/reject.h"
#include "midge/ops/elementwise/broadcast.h"

namespace midge {
namespace {

template <class T>
Status read_arithmetic(Node& node, BinaryOperands& x, Clamp<T>& range) {
  MIDGE_TRY(read_binary<T>(node, x));
  // Of the narrow types, only int16 also serves as a plain integer.
  if (sizeof(T) == 1 || (sizeof(T) == 2 && has_scale(x.output))) {
    MIDGE_TRY(node.expect_quantized(x.a, x.b, x.output));
  }
  return clamp_for(node, node.options().get<Activation>(0), x.output, range);
}

template <class T, int kSign>
Status prepare_signed_add(Node& node) {
  BinaryOperands x;
  Clamp<T> range = {};
  MIDGE_TRY(read_arithmetic(node, x, range));
  if constexpr (sizeof(T) > 1) {
    if (!kIsQuantized<T> || !has_scale(x.output)) return emit_binary(node, x, Add<T, kSign>{range});
  }
  if constexpr (kIsQuantized<T>) {
    using Op = QuantizedAdd<T, kSign>;
    const float larger = greater(x.a.scale(), x.b.scale());
    const Multiplier back = ratio(larger, x.output.scale(), 1 - Op::Scale::kFractionBits);
    return emit_binary(node, x,
                       Op{{x.a.zero_point(), ratio(x.a.scale(), larger, -1)},
                          {x.b.zero_point(), ratio(x.b.scale(), larger, -1)},
                          {back, x.output.zero_point(), range}});
  }
  return node.bad_type(x.a);
}

template <class T>
MIDGE_ALWAYS_INLINE Status prepare_real_product(Node& node) {
  BinaryOperands x;
  Clamp<T> range = {};
  MIDGE_TRY(read_arithmetic(node, x, range));
  if constexpr (sizeof(T) > 1) {
    if (!kIsQuantized<T> || !has_scale(x.output)) return emit_binary(node, x, Multiply<T>{range});
  }
  if constexpr (kIsQuantized<T>) {
    MIDGE_TRY(expect_symmetric_if_16_bit(node, x.a));
    MIDGE_TRY(expect_symmetric_if_16_bit(node, x.b));
    const Multiplier factor = to_multiplier(x.a.scale(), x.b.scale(), x.output.scale());
    return emit_binary(
        node, x,
        QuantizedMultiply<T>{
            x.a.zero_point(), x.b.zero_point(), {factor, x.output.zero_point(), range}});
  }
  return node.bad_type(x.a);
}

Status prepare_complex_product(Node& node) {
  BinaryOperands x;
  MIDGE_TRY(read_binary(node, Type::kComplex64, Type::kComplex64, Type::kComplex64, x));
  const auto activation = node.options().get<Activation>(0);
  MIDGE_REQUIRE(activation == Activation::kNone,
                node.bad_option("fused_activation_function", static_cast<int32_t>(activation)));
  return node.emit<MultiplyComplex>({x.shape}, x.a, x.b, x.output);
}

// Floats give an infinity or a NaN instead.
template <class T>
Status reject_zero_divisor(Node& node, [[maybe_unused]] Operand divisor,
                           [[maybe_unused]] int32_t zero_point = 0) {
  if constexpr (kIsFloat<T>) {
    return Status::kOk;
  } else {
    const auto zero = static_cast<T>(zero_point);
    return emit_reject(node, divisor, zero, zero, Outcome::kDivisionByZero);
  }
}

template <class T, class Op>
Status prepare_floor_division(Node& node) {
  BinaryOperands x;
  MIDGE_TRY(read_binary<T>(node, x));
  MIDGE_REQUIRE(!kIsQuantized<T> || !has_scale(x.a), node.bad_quantization(x.a));
  MIDGE_TRY(reject_zero_divisor<T>(node, x.b));
  return emit_binary(node, x, Op());
}

}  // namespace

template <class T>
Status prepare_add(Node& node) {
  return prepare_signed_add<T, 1>(node);
}

template <class T>
Status prepare_sub(Node& node) {
  return prepare_signed_add<T, -1>(node);
}

template <class T>
Status prepare_mul(Node& node) {
  if constexpr (kIsSame<T, scheme::complex64>) {
    return prepare_complex_product(node);
  } else {
    return prepare_real_product<T>(node);
  }
}

template <class T>
Status prepare_div(Node& node) {
  BinaryOperands x;
  Clamp<T> range = {};
  MIDGE_TRY(read_arithmetic(node, x, range));
  if constexpr (kIsQuantized<T>) {
    MIDGE_TRY(node.expect_quantized(x.output));
    MIDGE_TRY(reject_zero_divisor<T>(node, x.b, x.b.zero_point()));
    const Multiplier factor =
        to_multiplier(double{x.a.scale()} / (double{x.b.scale()} * double{x.output.scale()}));
    return emit_binary(
        node, x,
        QuantizedDivide<T>{
            x.a.zero_point(), x.b.zero_point(), {factor, x.output.zero_point(), range}});
  } else {
    MIDGE_TRY(reject_zero_divisor<T>(node, x.b));
    return emit_binary(node, x, Divide<T>{range});
  }
}

template <class T>
Status prepare_floor_div(Node& node) {
  return prepare_floor_division<T, FloorDivide<T>>(node);
}

template <class T>
Status prepare_floor_mod(Node& node) {
  return prepare_floor_division<T, FloorModulo<T>>(node);
}

template <class T>
Status prepare_squared_difference(Node& node) {
  if constexpr (kIsQuantized<T>) {
    using Op = QuantizedSquaredDifference<T>;
    BinaryOperands x;
    MIDGE_TRY(read_binary<T>(node, x));
    MIDGE_TRY(node.expect_quantized(x.a, x.b, x.output));
    MIDGE_TRY(expect_symmetric_if_16_bit(node, x.a));
    MIDGE_TRY(expect_symmetric_if_16_bit(node, x.b));
    const float larger = greater(x.a.scale(), x.b.scale());
    const Multiplier back =
        shifted(to_multiplier(larger, larger, x.output.scale()), 2 - 2 * Op::Scale::kFractionBits);
    return emit_binary(node, x,
                       Op{{x.a.zero_point(), ratio(x.a.scale(), larger, -1)},
                          {x.b.zero_point(), ratio(x.b.scale(), larger, -1)},
                          requantize_to<T>(x.output, back)});
  } else {
    return prepare_binary<SquaredDifference<T>>(node);
  }
}

// These two compare stored values, since the format has all three tensors quantised alike.
template <class T>
Status prepare_maximum(Node& node) {
  return prepare_binary<Maximum<T>>(node);
}

template <class T>
Status prepare_minimum(Node& node) {
  return prepare_binary<Minimum<T>>(node);
}

template <class T>
Status prepare_pow(Node& node) {
  BinaryOperands x;
  MIDGE_TRY(read_binary<T>(node, x));
  if constexpr (!kIsFloat<T>) {
    MIDGE_TRY(emit_reject<T>(node, x.b, lowest<T>(), -1, Outcome::kOutsideDomain));
  }
  return emit_binary(node, x, Power<T>());
}

template <class T>
Status prepare_atan2(Node& node) {
  return prepare_binary<Atan2>(node);
}

// StableHLO's names for the same, which the subgraph of a scatter or a window reduction holds.
template <class T>
Status prepare_stablehlo_add(Node& node) {
  return prepare_add<T>(node);
}

template <class T>
Status prepare_stablehlo_multiply(Node& node) {
  return prepare_mul<T>(node);
}

template <class T>
Status prepare_stablehlo_maximum(Node& node) {
  return prepare_maximum<T>(node);
}

template <class T>
Status prepare_stablehlo_minimum(Node& node) {
  return prepare_minimum<T>(node);
}

}  // namespace midge

#define MIDGE_THIS_IS_arithmetic 1
#include "midge/ops/common/instantiate.inc"
