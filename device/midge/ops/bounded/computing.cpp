#include "midge/ops/bounded/computing.h"

#include "midge/kernels/reduce/mean_of_rows.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/movement/movement.h"
#include "midge/ops/reduce/folding.h"

namespace midge::bounded {
namespace {

constexpr Rows kOneRow = {{}, {1, 1}, 0};

// The input in which the code 0 could make the invocation fail, as a divisor or as a value below
// zero under a root. It is absent if there is none.
Operand input_with_domain(const BoundedLayer& layer) {
  const Node& node = layer.node();
  if (node.input(0).type() == Type::kFloat32) return {};
  if (layer.is<ops::div_int32.id.code>() || layer.is<ops::floor_div_int32.id.code>() ||
      layer.is<ops::floor_mod_int32.id.code>())
    return node.input(1);
  return layer.is<ops::sqrt_int8.id.code>() || layer.is<ops::rsqrt_int8.id.code>() ? node.input(0)
                                                                                   : Operand();
}

Status lower_mean_over_rows(BoundedLayer& layer, Rows rows) {
  Node& node = layer.node();
  Folding f;
  MIDGE_TRY(read_reducer(node, f));
  const int32_t terms_per_row = f.terms / greater<int32_t>(f.input.dim(rows.axis), 1);
  if (f.input.type() == Type::kFloat32) {
    return node.emit<MeanOfRows<Mean<float>>>({f.shape, {1}, terms_per_row}, f.input, rows.count,
                                              f.output);
  }
  MIDGE_TRY(node.expect_type(Type::kInt8, f.input));
  QuantizedSum<int8_t> sum = {};
  MIDGE_TRY(read_quantized_sum(node, f, sum));
  return node.emit<MeanOfRows<QuantizedSum<int8_t>>>({f.shape, sum, terms_per_row}, f.input,
                                                     rows.count, f.output);
}

// The value that changes no result of the reduction.
Filling neutral_filling(const BoundedLayer& layer) {
  if (layer.is<ops::reduce_prod_float32.id.code>() || layer.is<ops::reduce_all.id.code>())
    return Filling::kOne;
  if (layer.is<ops::reduce_max_float32.id.code>()) return Filling::kLowest;
  if (layer.is<ops::reduce_min_float32.id.code>()) return Filling::kHighest;
  // Of equal values the first wins, and the true rows come first.
  if (layer.is<ops::arg_max_float32.id.code>()) return Filling::kBelowAll;
  return layer.is<ops::arg_min_float32.id.code>() ? Filling::kAboveAll : Filling::kZero;
}

}  // namespace

Status lower_elementwise(BoundedLayer& layer) {
  Node& node = layer.node();
  // SELECT lays a condition of rank 1 along the first axis.
  const Operand first = node.input(0);
  const bool is_by_rows = layer.is<ops::select.id.code>() && first.rank() == 1 &&
                          (first.is_bounded() || first.count() != 1) && node.input(1).rank() > 1;
  const Operand risky = input_with_domain(layer);
  const Rows risky_rows = layer.rows_of(risky);
  Rows rows = {};
  MIDGE_TRY(layer.agree(node.input_count(), !is_by_rows, rows));
  if (risky_rows.count.ref) {
    const bool divides = node.input_count() == 2;
    MIDGE_TRY(layer.fill_after(risky, risky_rows, divides ? Filling::kNotZero : Filling::kZero));
  }
  return layer.prepare_and_finish(rows);
}

Status lower_along_axis(BoundedLayer& layer) {
  Node& node = layer.node();
  const Operand input = node.input(0);
  const Rows rows = layer.rows_of(input);
  int32_t axis = input.rank() - 1;
  if (layer.is<ops::cumsum_float32.id.code>())
    MIDGE_TRY(read_axis(node, node.input(1), input.rank(), axis));
  if (axis == rows.axis) {
    const bool is_softmax = layer.is<ops::softmax_float32.id.code>();
    const bool takes_powers = is_softmax || layer.is<ops::log_softmax_float32.id.code>();
    // Only minus infinity has a power of 0.
    MIDGE_REQUIRE(!takes_powers || input.type() == Type::kFloat32, layer.refuse());
    MIDGE_REQUIRE(!is_softmax || node.options().get<float>(0) > 0, layer.refuse());
    MIDGE_TRY(layer.fill_after(input, rows, takes_powers ? Filling::kBelowAll : Filling::kZero));
  }
  return layer.prepare_and_finish(rows);
}

Status lower_reduction(BoundedLayer& layer) {
  Node& node = layer.node();
  const Operand input = node.input(0);
  const Rows rows = layer.rows_of(input);
  uint32_t folded = 0;
  MIDGE_TRY(read_folded_axes(node, input.rank(), folded));
  if ((folded >> rows.axis & 1) == 0) {
    MIDGE_TRY(layer.prepare());
    int axis = rows.axis;
    for (int i = 0; i < rows.axis && node.output(0).rank() < input.rank(); ++i)
      axis -= static_cast<int>(folded >> i & 1);
    return layer.finish(node.output(0), rows.along(axis));
  }

  const Filling filling = neutral_filling(layer);
  if (filling == Filling::kBelowAll || filling == Filling::kAboveAll)
    MIDGE_TRY(layer.expect(rows, RowRelation::kAtLeast, kOneRow));
  // A quantised product is scaled for its number of factors.
  MIDGE_REQUIRE(!layer.is<ops::reduce_prod_float32.id.code>() || type_bits(input.type()) >= 32,
                layer.refuse());
  MIDGE_TRY(layer.fill_after(input, rows, filling));
  return layer.is<ops::mean_float32.id.code>() ? lower_mean_over_rows(layer, rows)
                                               : layer.prepare();
}

Status lower_batch(BoundedLayer& layer) {
  Node& node = layer.node();
  const Operand input = node.input(0);
  const Operand weights = node.input(1);
  Rows rows = layer.rows_of(input);
  const bool is_dense = layer.is<ops::fully_connected_float32.id.code>();
  if (!is_dense && !layer.is<ops::batch_matmul_float32.id.code>()) {
    MIDGE_REQUIRE(rows.axis == 0, layer.refuse());
    return layer.prepare_and_finish(rows);
  }
  // Each row of the result must come from one row of the input.
  const bool is_transposed = !is_dense && node.options().flag(0);
  MIDGE_REQUIRE(rows.axis < input.rank() - 1 && weights.rank() == 2 && !is_transposed &&
                    (!is_dense || weights.dim(1) == input.dim(-1)),
                layer.refuse());
  MIDGE_TRY(layer.prepare());
  const Operand output = node.output(0);
  if (output.rank() != input.rank()) {
    MIDGE_REQUIRE(output.dim(0) == input.dim(rows.axis), layer.refuse());
    rows.axis = 0;
  }
  return layer.finish(output, rows);
}

Status lower_top_k(BoundedLayer& layer) {
  Node& node = layer.node();
  MIDGE_TRY(node.expect_operands(2, 2, 2));
  const Operand input = node.input(0);
  const Operand wanted = node.input(1);
  MIDGE_REQUIRE(input.rank() > 0, node.bad_shape(input));
  MIDGE_REQUIRE(wanted.count() == 1, node.bad_shape(wanted));
  MIDGE_TRY(expect_indices(node, wanted));
  const int last = input.rank() - 1;
  const Sizes sizes(node, wanted);
  Rows kept = {{}, sizes.are_known() ? sizes[0] : Forecast{0, input.dim(last)}, last};
  if (input.is_bounded() && input.row_axis() != last) {
    MIDGE_REQUIRE(sizes.are_known(), node.not_constant(wanted));
    MIDGE_TRY(layer.assume_sizes(wanted));
    return layer.prepare_and_finish(layer.rows_of(input));
  }

  if (kept.forecast.is_fixed()) {
    MIDGE_TRY(layer.assume_sizes(wanted));
  } else {
    MIDGE_TRY(layer.read_rows(wanted, 0, 0, 1, kept));
    MIDGE_TRY(layer.assume_sizes(wanted, 0, lesser(kept.forecast.most(), input.dim(last))));
  }
  if (input.is_bounded()) {
    const Rows rows = layer.rows_of(input);
    MIDGE_TRY(layer.expect(rows, RowRelation::kAtLeast, kept));
    MIDGE_TRY(layer.fill_after(input, rows, Filling::kBelowAll));
  }
  return layer.prepare_and_finish(kept);
}

Status lower_suppression(BoundedLayer& layer) {
  Node& node = layer.node();
  MIDGE_TRY(node.expect_operands(2, node.input_count(), node.output_count()));
  const Operand scores = node.input(1);
  if (node.input(0).is_bounded() || scores.is_bounded()) {
    Rows rows = {};
    MIDGE_TRY(layer.agree(2, false, rows));
    MIDGE_REQUIRE(rows.axis == 0, layer.refuse());
    // A box takes part only if its score is above the threshold.
    MIDGE_TRY(layer.fill_after(scores, rows, Filling::kBelowAll));
  }
  MIDGE_TRY(layer.prepare());

  const int lists = node.output_count() - 1;
  const Sizes wanted(node, node.input(2));
  const int32_t room = node.output(0).dim(0);
  const int32_t most = wanted.are_known() ? lesser(wanted[0].most(), room) : room;
  note_sizes(node, node.output(lists), Shape::of(0), 0, {0, most});
  for (int i = 0; i < lists && most < room; ++i) {
    const Operand list = node.output(i);
    MIDGE_TRY(layer.finish(list, {list.extent(), {0, most}, 0}));
  }
  return Status::kOk;
}

}  // namespace midge::bounded
