// Mathematical functions of one tensor.
#include "midge/kernels/elementwise/functions.h"

#include <float.h>
#include <math.h>

#include "midge/ops/common/prepare.h"
#include "midge/ops/common/reject.h"
#include "midge/ops/elementwise/unary.h"

namespace midge {
namespace {

// Function is Absolute or Negate, which take plain integers as well as quantised ones.
template <class T, template <class> class Function>
Status prepare_sign_change(Node& node) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  if constexpr (kIsQuantized<T>) {
    if (has_scale(input)) {
      MIDGE_TRY(define_quantized_unary(node));
      return emit_unary(node, QuantizedFunction<T, Function<int32_t>>{
                                  input.zero_point(),
                                  requantize_to<T>(output, ratio(input.scale(), output.scale()))});
    }
  }
  return prepare_unary<Function<T>>(node);
}

// An integer has no NaN to give for the root of a negative value.
template <class T>
Status define_root(Node& node) {
  MIDGE_TRY(define_quantized_unary(node));
  const int32_t zero = node.input(0).zero_point();
  if (zero == lowest<T>()) return Status::kOk;
  return emit_reject(node, node.input(0), lowest<T>(), static_cast<T>(zero - 1),
                     Outcome::kOutsideDomain);
}

}  // namespace

template <class T>
Status prepare_abs(Node& node) {
  return prepare_sign_change<T, Absolute>(node);
}

template <class T>
Status prepare_neg(Node& node) {
  return prepare_sign_change<T, Negate>(node);
}

template <class T>
Status prepare_sign(Node& node) {
  return prepare_unary<Sign<T>>(node);
}

#define MIDGE_FLOAT_FUNCTION(name, Op) \
  template <class T>                   \
  Status prepare_##name(Node& node) {  \
    return prepare_unary<Op>(node);    \
  }
MIDGE_FLOAT_FUNCTION(ceil, Ceiling)
MIDGE_FLOAT_FUNCTION(floor, Floor)
MIDGE_FLOAT_FUNCTION(round, RoundToEven)
MIDGE_FLOAT_FUNCTION(sin, Sine)
MIDGE_FLOAT_FUNCTION(cos, Cosine)
MIDGE_FLOAT_FUNCTION(square, Square)
MIDGE_FLOAT_FUNCTION(flex_erf, ErrorFunction)
#undef MIDGE_FLOAT_FUNCTION

template <class T>
Status prepare_exp(Node& node) {
  if constexpr (kIsFloat<T>) {
    return prepare_unary<Exponential>(node);
  } else {
    MIDGE_TRY(define_quantized_unary(node));
    return emit_sampled<T>(node, [](float x) { return in_double(exp, x); });
  }
}

template <class T>
Status prepare_log(Node& node) {
  if constexpr (kIsFloat<T>) {
    return prepare_unary<Logarithm>(node);
  } else {
    MIDGE_TRY(define_quantized_unary(node));
    const Operand output = node.output(0);
    const float least = static_cast<float>(lowest<T>() - output.zero_point()) * output.scale();
    return emit_sampled<T>(node, [least](float x) { return x > 0 ? in_double(log, x) : least; });
  }
}

template <class T>
Status prepare_sqrt(Node& node) {
  if constexpr (kIsFloat<T>) {
    return prepare_unary<SquareRoot>(node);
  } else {
    MIDGE_TRY(define_root<T>(node));
    const Operand input = node.input(0);
    const Operand output = node.output(0);
    return emit_unary(node, QuantizedSquareRoot<T>{input.scale(), input.zero_point(),
                                                   output.scale(), output.zero_point()});
  }
}

template <class T>
Status prepare_rsqrt(Node& node) {
  if constexpr (kIsFloat<T>) {
    return prepare_unary<ReciprocalSquareRoot>(node);
  } else {
    MIDGE_TRY(define_root<T>(node));
    using Op = QuantizedReciprocalSquareRoot<T>;
    const Operand input = node.input(0);
    const Operand output = node.output(0);
    const double divisor = sqrt(double{input.scale()}) * double{output.scale()};
    const Multiplier factor = to_multiplier(1 / divisor / (1 << Op::kFractionBits));
    return emit_unary(node, Op{input.zero_point(), requantize_to<T>(output, factor)});
  }
}

// The range moves a little, so that 0 is one of the levels.
template <class T>
Status prepare_fake_quant(Node& node) {
  enum Option { kMin, kMax, kBits, kNarrowRange };
  MIDGE_TRY(define_unary(node));
  const Table options = node.options();
  const auto bits = options.get<int32_t>(kBits);
  MIDGE_REQUIRE(bits >= 2 && bits <= 16, node.bad_option("number of bits", bits));
  const float first = options.flag(kNarrowRange) ? 1 : 0;
  const auto last = static_cast<float>((1 << bits) - 1);
  const float spacing = (options.get<float>(kMax) - options.get<float>(kMin)) / (last - first);
  MIDGE_REQUIRE(spacing >= FLT_MIN && spacing <= FLT_MAX,
                node.unsupported("Its range must be finite, with the minimum below the maximum."));
  const float zero = roundf(clamp(first - options.get<float>(kMin) / spacing, first, last));
  return emit_unary(node, FakeQuantize{(first - zero) * spacing, (last - zero) * spacing, spacing});
}

}  // namespace midge

#define MIDGE_THIS_IS_functions 1
#include "midge/ops/common/instantiate.inc"
