// ADD, SUB and MUL.
#include "midge/kernels/arithmetic.h"

#include "midge/ops/activation.h"
#include "midge/ops/broadcast.h"
#include "midge/ops/prepare.h"
#include "midge/ops/quantized.h"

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
  Clamp<T> range;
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

}  // namespace

template <class T>
Status prepare_add(Node& node) {
  return prepare_signed_add<T, 1>(node);
}
MIDGE_INSTANTIATE(add, float32, int8, uint8, int16, int32, int64)

template <class T>
Status prepare_sub(Node& node) {
  return prepare_signed_add<T, -1>(node);
}
MIDGE_INSTANTIATE(sub, float32, int8, uint8, int16, int32, int64)

template <class T>
Status prepare_mul(Node& node) {
  BinaryOperands x;
  Clamp<T> range;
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
MIDGE_INSTANTIATE(mul, float32, int8, uint8, int16, int32, int64, uint32)

}  // namespace midge
