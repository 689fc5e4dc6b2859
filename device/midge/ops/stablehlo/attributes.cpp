#include "midge/ops/stablehlo/attributes.h"

#include "midge/loader/loader.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/quantized.h"

namespace midge {
namespace {

// kReplace for an operator that is none of the others.
Combiner combiner_of(int32_t code) {
  switch (code) {
    case ops::add_float32.id.code:
    case ops::stablehlo_add_float32.id.code:
      return Combiner::kAdd;
    case ops::mul_float32.id.code:
    case ops::stablehlo_multiply_float32.id.code:
      return Combiner::kMultiply;
    case ops::maximum_float32.id.code:
    case ops::stablehlo_maximum_float32.id.code:
      return Combiner::kMaximum;
    case ops::minimum_float32.id.code:
    case ops::stablehlo_minimum_float32.id.code:
      return Combiner::kMinimum;
    default:
      return Combiner::kReplace;
  }
}

// Of booleans, OR is the maximum and AND the minimum.
Combiner boolean_combiner_of(int32_t code) {
  switch (code) {
    case ops::logical_or.id.code:
    case ops::stablehlo_or.id.code:
      return Combiner::kMaximum;
    case ops::logical_and.id.code:
    case ops::stablehlo_and.id.code:
      return Combiner::kMinimum;
    default:
      return Combiner::kReplace;
  }
}

// Whether its one operator takes both inputs to the output, without a fused activation.
bool is_one_plain_operator(const Subgraph& body) {
  if (body.operator_count() != 1) return false;
  const StoredOperator op = body.op(0);
  const Vector<int32_t> given = body.inputs();
  const Vector<int32_t> read = op.inputs();
  const bool reads_both =
      (read[0] == given[0] && read[1] == given[1]) || (read[0] == given[1] && read[1] == given[0]);
  return read.size() == 2 && reads_both && op.outputs().size() == 1 &&
         op.outputs()[0] == body.outputs()[0] && op.options().get<uint8_t>(0) == 0;
}

}  // namespace

Status read_axis_option(Node& node, const AxisOption& option, Shape& values, int position) {
  const Vector<int64_t> given = node.options().vector<int64_t>(option.field);
  const int rank = node.input(0).rank();
  MIDGE_REQUIRE(given.empty() || given.size() == rank * option.per_axis,
                node.bad_shape(node.input(0)));
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t value =
        given.empty() ? option.fallback : given[axis * option.per_axis + position];
    MIDGE_REQUIRE(value >= option.least && value <= kLongestSpan,
                  node.bad_option(option.name, value));
    values.append(value);
  }
  return Status::kOk;
}

Status read_combiner(Node& node, int32_t subgraph, Combiner& combiner) {
  const Model& model = node.loader().model();
  MIDGE_REQUIRE(subgraph >= 0 && subgraph < model.subgraph_count(),
                node.loader().fail(Problem::kNoSuchSubgraph, -1, 0, subgraph));
  const Subgraph body = model.subgraph(subgraph);
  combiner = Combiner::kReplace;
  if (body.inputs().size() == 2 && body.outputs().size() == 1) {
    if (body.outputs()[0] == body.inputs()[1]) return Status::kOk;
    if (is_one_plain_operator(body)) {
      const int32_t code = model.operator_id(body.op(0)).code;
      const bool is_boolean = node.input(0).type() == Type::kBool;
      combiner = is_boolean ? boolean_combiner_of(code) : combiner_of(code);
    }
  }
  MIDGE_REQUIRE(combiner != Combiner::kReplace,
                node.unsupported("It combines values in a way that midge cannot run. Use a sum, a "
                                 "product, a maximum or a minimum, or AND or OR for booleans."));
  return Status::kOk;
}

Status expect_combinable(Node& node, Combiner combiner, Operand other) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(input.type(), other, output));
  if (input.type() == Type::kFloat32) return Status::kOk;
  const bool does_arithmetic = combiner == Combiner::kAdd || combiner == Combiner::kMultiply;
  MIDGE_REQUIRE(!does_arithmetic || !has_scale(input), node.bad_quantization(input));
  MIDGE_REQUIRE(are_quantized_alike(input, other), node.bad_quantization(other));
  return are_quantized_alike(input, output) ? Status::kOk : node.bad_quantization(output);
}

}  // namespace midge
