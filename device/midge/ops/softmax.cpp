// SOFTMAX.
#include "midge/kernels/softmax.h"

#include <float.h>
#include <math.h>

#include "midge/ops/prepare.h"
#include "midge/ops/quantized.h"
#include "midge/ops/tuned.h"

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

// The format fixes these outputs' quantisation. Old converters wrote 1/255 for 1/256.
Status expect_output(Node& node, Operand output, float steps_in_one, int32_t zero) {
  MIDGE_REQUIRE(fabsf(output.scale() * steps_in_one - 1) < 0.005F && output.zero_point() == zero,
                node.bad_quantization(output));
  return Status::kOk;
}

GapExponential gap_exponential(float beta, float scale) {
  constexpr int kFractionBits = 26;
  const Multiplier to_q5 = to_multiplier(beta, scale, 1.0F / (1 << kFractionBits));
  return {to_q5, (int32_t{31} << kFractionBits) >> greater<int32_t>(to_q5.shift, 0)};
}

template <class In, class Out>
Status emit_softmax_8(Node& node, const Rows& rows, float beta) {
  using Kernel = Softmax8<In, Out>;
  MIDGE_TRY(node.expect_type(TypeOf<Out>::kValue, rows.output));
  MIDGE_TRY(expect_output(node, rows.output, 1 << (8 * sizeof(Out)), lowest<Out>()));
  // The table then takes no more memory than working in place saves.
  constexpr int32_t kTableBytes = Kernel::kGaps * sizeof(int32_t);
  const Memory scratch = rows.input.count() >= kTableBytes ? node.scratch(kTableBytes) : Memory();
  return emit_tuned<Kernel>(node,
                            {rows.count, rows.depth, gap_exponential(beta, rows.input.scale())},
                            rows.input, rows.output, scratch);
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
  } else {
    MIDGE_TRY(node.expect_quantized(rows.input));
    return rows.output.type() == Type::kInt16 ? emit_softmax_8<T, int16_t>(node, rows, beta)
                                              : emit_softmax_8<T, T>(node, rows, beta);
  }
}
MIDGE_INSTANTIATE(softmax, float32, int8, uint8)

}  // namespace midge
