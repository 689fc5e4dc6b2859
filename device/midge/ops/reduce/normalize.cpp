// Operators that normalise along the last axis.
#include "midge/kernels/reduce/normalize.h"

#include <float.h>

#include "midge/kernels/reduce/softmax.h"
#include "midge/kernels/reduce/softmax_int16.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/common/tuned.h"

namespace midge {
namespace {

// A tensor as a matrix whose rows lie along its last axis.
struct Rows {
  Operand input;
  Operand output;
  int32_t count;
  int32_t depth;
};

Status read_rows(Node& node, Rows& rows) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const int32_t depth = greater<int32_t>(input.dim(-1), 1);
  rows = {input, node.output(0), input.count() / depth, depth};
  return node.define(rows.output, input.shape());
}

// For an output of the input's type.
template <class T>
Status read_rows_of(Node& node, Rows& rows) {
  MIDGE_TRY(read_rows(node, rows));
  if (kIsQuantized<T>) MIDGE_TRY(node.expect_quantized(rows.input));
  return node.expect_type(TypeOf<T>::kValue, rows.output);
}

GapExponential gap_exponential(float beta, float scale) {
  constexpr int kFractionBits = 26;
  const Multiplier to_q5 = to_multiplier(beta, scale, 1.0F / (1 << kFractionBits));
  return {to_q5, (int32_t{31} << kFractionBits) >> greater<int32_t>(to_q5.shift, 0)};
}

template <class T>
Status emit_softmax_8(Node& node, const Rows& rows, float beta) {
  using Kernel = Softmax8<T>;
  const bool to_int16 = rows.output.type() == Type::kInt16;
  if (!to_int16) MIDGE_TRY(node.expect_type(TypeOf<T>::kValue, rows.output));
  MIDGE_TRY(expect_fixed_quantization(node, rows.output, to_int16 ? 16 : 8,
                                      to_int16 ? INT16_MIN : lowest<T>()));
  // The table then takes no more memory than working in place saves.
  constexpr int32_t kTableBytes = Kernel::kGaps * sizeof(int32_t);
  const Memory scratch = rows.input.count() >= kTableBytes ? node.scratch(kTableBytes) : Memory();
  return emit_tuned<Kernel>(
      node, {rows.count, rows.depth, gap_exponential(beta, rows.input.scale()), to_int16},
      rows.input, rows.output, scratch);
}

Status emit_softmax_16(Node& node, const Rows& rows, float beta) {
  MIDGE_TRY(node.expect_type(Type::kInt16, rows.output));
  MIDGE_TRY(expect_fixed_quantization(node, rows.output, 15, 0));
  const double factor =
      static_cast<double>(rows.input.scale()) * static_cast<double>(beta) / Softmax16::kCurveStep;
  return emit_tuned<Softmax16>(node, {rows.count, rows.depth, to_multiplier(factor)}, rows.input,
                               rows.output);
}

}  // namespace

template <class T>
Status prepare_softmax(Node& node) {
  Rows rows;
  MIDGE_TRY(read_rows(node, rows));
  const auto beta = node.options().get<float>(0);
  MIDGE_REQUIRE(beta >= 0 && beta <= FLT_MAX,
                node.unsupported("Its beta must be finite and not negative."));
  if constexpr (kIsFloat<T>) {
    MIDGE_TRY(node.expect_type(Type::kFloat32, rows.output));
    return emit_tuned<SoftmaxFloat>(node, {rows.count, rows.depth, beta}, rows.input, rows.output);
  } else if constexpr (sizeof(T) == 2) {
    MIDGE_TRY(node.expect_quantized(rows.input));
    return emit_softmax_16(node, rows, beta);
  } else {
    MIDGE_TRY(node.expect_quantized(rows.input));
    return emit_softmax_8<T>(node, rows, beta);
  }
}

template <class T>
Status prepare_log_softmax(Node& node) {
  Rows rows;
  MIDGE_TRY(read_rows_of<T>(node, rows));
  if constexpr (kIsFloat<T>) {
    return node.emit<LogSoftmaxFloat>({rows.count, rows.depth}, rows.input, rows.output);
  } else {
    MIDGE_TRY(expect_fixed_quantization(node, rows.output, 4, highest<T>()));
    return node.emit<LogSoftmax8<T>>(
        {rows.count, rows.depth, gap_exponential(1, rows.input.scale())}, rows.input, rows.output);
  }
}

template <class T>
Status prepare_l2_normalization(Node& node) {
  Rows rows;
  MIDGE_TRY(read_rows_of<T>(node, rows));
  const auto activation = node.options().get<uint8_t>(0);
  MIDGE_REQUIRE(activation == 0, node.bad_option("fused activation", activation));
  if constexpr (kIsFloat<T>) {
    return node.emit<L2NormalizeFloat>({rows.count, rows.depth}, rows.input, rows.output);
  } else {
    MIDGE_TRY(expect_fixed_quantization(node, rows.output, 7, lowest<T>() + 128));
    return node.emit<L2Normalize8<T>>({rows.count, rows.depth, rows.input.zero_point()}, rows.input,
                                      rows.output);
  }
}

template <class T>
Status prepare_local_response_normalization(Node& node) {
  enum Option { kRadius, kBias, kAlpha, kBeta };
  Rows rows;
  MIDGE_TRY(read_rows_of<T>(node, rows));
  const Table options = node.options();
  const auto radius = options.get<int32_t>(kRadius);
  MIDGE_REQUIRE(radius >= 0, node.bad_option("radius", radius));
  return node.emit<LocalResponseNormalize>(
      {rows.count, rows.depth, lesser(radius, rows.depth), options.get<float>(kBias),
       options.get<float>(kAlpha), options.get<float>(kBeta)},
      rows.input, rows.output);
}

}  // namespace midge

#define MIDGE_THIS_IS_normalize 1
#include "midge/ops/common/instantiate.inc"
