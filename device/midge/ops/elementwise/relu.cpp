// The activations made of straight lines: the four RELUs, LEAKY_RELU and PRELU.
#include <math.h>
#include <stdlib.h>

#include "midge/kernels/elementwise/activations.h"
#include "midge/kernels/elementwise/quantize.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/elementwise/broadcast.h"
#include "midge/ops/elementwise/unary.h"

namespace midge {
namespace {

template <class T>
Rescale<T, T> clamp_between(Operand input, Operand output, float low, float high) {
  const Quantize<T> stored = {output.scale(), output.zero_point()};
  const Multiplier factor = ratio(input.scale(), output.scale());
  return {input.zero_point(), {factor, stored.zero, {stored(low), stored(high)}}};
}

template <class T>
Status prepare_clamp(Node& node, float low, float high) {
  MIDGE_TRY(define_unary_of<T>(node));
  if constexpr (kIsFloat<T>) {
    return emit_unary(node, Relu{{low, high}});
  } else {
    return emit_unary(node, clamp_between<T>(node.input(0), node.output(0), low, high));
  }
}

// TFLM's RELU6 ignores the output's quantisation. That quirk is kept where it is as small as the
// rounding of other operators, which is common, and dropped where it gives a wrong result.
template <class T>
Status prepare_signed_relu6(Node& node) {
  constexpr int32_t kSlack = sizeof(T) == 1 ? 1 : 4;
  MIDGE_TRY(define_quantized_unary(node));
  const Rescale<T, T> exact = clamp_between<T>(node.input(0), node.output(0), 0, 6);
  const Rescale<T, T> quirky = clamp_between<T>(node.input(0), node.input(0), 0, 6);
  const auto is_close_at = [&](T x) { return abs(exact(x) - quirky(x)) <= kSlack; };
  // Both are straight between their clamps, so they differ most where one of them levels off.
  const Rescale<T, T> inverse = clamp_between<T>(node.output(0), node.input(0), 0, 6);
  const bool close = is_close_at(lowest<T>()) && is_close_at(highest<T>()) &&
                     is_close_at(quirky(highest<T>())) && is_close_at(inverse(highest<T>()));
  return emit_unary(node, close ? quirky : exact);
}

template <class T, class Slope>
Status emit_quantized_prelu(Node& node) {
  BinaryOperands x;
  MIDGE_TRY(read_binary(node, TypeOf<T>::kValue, TypeOf<Slope>::kValue, TypeOf<T>::kValue, x));
  MIDGE_TRY(node.expect_quantized(x.a, x.b, x.output));
  MIDGE_TRY(expect_symmetric_if_16_bit(node, x.a));
  MIDGE_TRY(expect_symmetric_if_16_bit(node, x.b));
  const float in = x.a.scale();
  const float out = x.output.scale();
  const Multiplier left = to_multiplier(in, x.b.scale(), out);
  const Multiplier right = ratio(in, out);
  return emit_binary(node, x,
                     QuantizedParametricRelu<T, Slope>{x.a.zero_point(), x.b.zero_point(), left,
                                                       requantize_to<T>(x.output, right)});
}

}  // namespace

template <class T>
Status prepare_relu(Node& node) {
  return prepare_clamp<T>(node, 0, highest<float>());
}

template <class T>
Status prepare_relu6(Node& node) {
  if constexpr (kIsQuantized<T> && kIsSigned<T>) {
    return prepare_signed_relu6<T>(node);
  } else {
    return prepare_clamp<T>(node, 0, 6);
  }
}

template <class T>
Status prepare_relu_n1_to_1(Node& node) {
  return prepare_clamp<T>(node, -1, 1);
}

template <class T>
Status prepare_relu_0_to_1(Node& node) {
  return prepare_clamp<T>(node, 0, 1);
}

template <class T>
Status prepare_leaky_relu(Node& node) {
  MIDGE_TRY(define_unary_of<T>(node));
  const auto slope = node.options().get<float>(0);
  if constexpr (kIsFloat<T>) {
    return emit_unary(node, LeakyRelu{slope});
  } else {
    const float in = node.input(0).scale();
    const float out = node.output(0).scale();
    return emit_unary(
        node, QuantizedLeakyRelu<T>{node.input(0).zero_point(),
                                    to_multiplier(in, fabsf(slope), out), slope < 0 ? -1 : 1,
                                    requantize_to<T>(node.output(0), ratio(in, out))});
  }
}

template <class T>
Status prepare_prelu(Node& node) {
  if constexpr (kIsFloat<T>) {
    return prepare_binary<ParametricRelu>(node);
  } else {
    if constexpr (sizeof(T) == 2) {
      if (node.input(1).type() == Type::kInt8) return emit_quantized_prelu<T, int8_t>(node);
    }
    return emit_quantized_prelu<T, T>(node);
  }
}

}  // namespace midge

#define MIDGE_THIS_IS_relu 1
#include "midge/ops/common/instantiate.inc"
