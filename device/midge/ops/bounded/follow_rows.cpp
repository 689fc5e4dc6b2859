#include "midge/ops/bounded/follow_rows.h"

#include "midge/loader/loader.h"
#include "midge/loader/requirement.h"
#include "midge/ops/bounded/computing.h"
#include "midge/ops/bounded/moving.h"
#include "midge/ops/bounded/sizing.h"
#include "midge/ops/common/prepare.h"

namespace midge {
namespace bounded {
namespace {

// For an operator that gives the same whatever follows the true rows, or that passes its inputs on.
Status lower_unchanged(BoundedLayer& layer) { return layer.prepare(); }

// Only what the body hands on untouched keeps its number of rows.
Status lower_loop(BoundedLayer& layer) {
  Node& node = layer.node();
  MIDGE_TRY(layer.prepare());
  for (int i = 0; i < node.input_count(); ++i) {
    MIDGE_REQUIRE(node.input(i).bound() == node.output(i).bound(),
                  node.variable_shape(node.input(i)));
  }
  return Status::kOk;
}

// Sets of inputs. The last bit stands for the later inputs too.
enum Inputs : uint8_t { kNone = 0, kFirst = 1, kSecond = 2, kThird = 4, kAll = 0xFF };
constexpr uint8_t bit_of(int input) { return static_cast<uint8_t>(1U << lesser(input, 7)); }

struct Rule {
  Status (*lower)(BoundedLayer& layer);
  uint8_t may_be_bounded;
  uint8_t sizes;   // Unless these are constant, `lower` is needed even without a bounded input.
  bool forecasts;  // Whether it is used for arithmetic on sizes.
};

constexpr Rule kElementwise = {lower_elementwise, kAll, kNone, true};

// The entries stand for their operators, whatever the type.
#define MIDGE_CODE_OF(unused, also_unused, entry) case ops::entry.id.code:
#define MIDGE_OPERATORS(...) MIDGE_FOR_EACH(MIDGE_CODE_OF, , , __VA_ARGS__)

// clang-format off
Rule rule_for(int32_t code) {
  switch (code) {
    MIDGE_OPERATORS(add_float32, sub_float32, mul_float32, div_float32, floor_div_float32,
                    floor_mod_float32, squared_difference_float32, maximum_float32, minimum_float32,
                    pow_float32, atan2_float32, add_n_float32)
    MIDGE_OPERATORS(equal_float32, not_equal_float32, less_float32, less_equal_float32,
                    greater_float32, greater_equal_float32, logical_and, logical_or, logical_not,
                    bitwise_xor_int32, right_shift_int32, select, select_v2)
    MIDGE_OPERATORS(abs_float32, neg_float32, sign_float32, ceil_float32, floor_float32,
                    round_float32, sin_float32, cos_float32, square_float32, exp_float32,
                    log_float32, sqrt_float32, rsqrt_float32)
    MIDGE_OPERATORS(relu_float32, relu6_float32, relu_n1_to_1_float32, relu_0_to_1_float32,
                    leaky_relu_float32, prelu_float32, logistic_float32, tanh_float32, elu_float32,
                    gelu_float32, hard_swish_float32)
    MIDGE_OPERATORS(quantize_int8, dequantize_int8, cast_float32, fake_quant_float32,
                    bucketize_float32, zeros_like, real, imag, complex_abs)
    MIDGE_OPERATORS(stablehlo_add_float32, stablehlo_multiply_float32, stablehlo_maximum_float32,
                    stablehlo_minimum_float32, stablehlo_and, stablehlo_or)
      return kElementwise;
    MIDGE_OPERATORS(softmax_float32, log_softmax_float32, l2_normalization_float32, cumsum_float32)
      return {lower_along_axis, kFirst, kNone, false};
    MIDGE_OPERATORS(mean_float32, sum_float32, reduce_prod_float32, reduce_max_float32,
                    reduce_min_float32, reduce_any, reduce_all, arg_max_float32, arg_min_float32)
      return {lower_reduction, kFirst, kNone, true};
    MIDGE_OPERATORS(fully_connected_float32, batch_matmul_float32, conv_2d_float32,
                    depthwise_conv_2d_float32, average_pool_2d_float32, max_pool_2d_float32,
                    resize_bilinear_float32, resize_nearest_neighbor)
      return {lower_batch, kFirst, kNone, false};
    MIDGE_OPERATORS(topk_v2_float32)
      return {lower_top_k, kFirst, kSecond, false};
    MIDGE_OPERATORS(non_max_suppression_v4, non_max_suppression_v5)
      return {lower_suppression, kFirst | kSecond, kAll, false};

    MIDGE_OPERATORS(reshape)
      return {lower_reshape, kFirst, kSecond, true};
    MIDGE_OPERATORS(squeeze, expand_dims, transpose, reverse_v2)
      return {lower_axis_change, kFirst, kNone, true};
    MIDGE_OPERATORS(one_hot)
      return {lower_axis_change, kFirst, kNone, false};
    MIDGE_OPERATORS(split)
      return {lower_split, kSecond, kNone, true};
    MIDGE_OPERATORS(split_v, unpack)
      return {lower_split, kFirst, kNone, true};
    MIDGE_OPERATORS(concatenation)
      return {lower_concatenation, kAll, kNone, true};
    MIDGE_OPERATORS(pack)
      return {lower_pack, kAll, kNone, true};
    MIDGE_OPERATORS(gather)
      return {lower_gather, kFirst | kSecond, kNone, true};
    MIDGE_OPERATORS(gather_nd)
      return {lower_gather_nd, kFirst | kSecond, kNone, false};
    MIDGE_OPERATORS(scatter_nd)
      return {lower_scatter_nd, kFirst | kSecond, kNone, false};

    MIDGE_OPERATORS(shape)
      return {lower_shape, kFirst, kNone, false};
    MIDGE_OPERATORS(slice, strided_slice)
      return {lower_slice, kFirst, kSecond | kThird, true};
    MIDGE_OPERATORS(pad, padv2, mirror_pad)
      return {lower_pad, kFirst, kSecond, false};
    MIDGE_OPERATORS(fill)
      return {lower_repetition, kNone, kFirst, false};
    MIDGE_OPERATORS(broadcast_to, tile)
      return {lower_repetition, kFirst, kSecond, false};
    MIDGE_OPERATORS(range_float32)
      return {lower_range, kNone, kSecond, false};

    MIDGE_OPERATORS(where, rank, stablehlo_composite)
      return {lower_unchanged, kAll, kNone, false};
    MIDGE_OPERATORS(if_else)
      return {lower_unchanged, kAll & ~kFirst, kNone, false};
    MIDGE_OPERATORS(while_loop)
      return {lower_loop, kAll, kNone, false};
    default:
      return {};
  }
}
// clang-format on

#undef MIDGE_OPERATORS
#undef MIDGE_CODE_OF

// A custom operator may accept bounded tensors by itself.
Status prepare_without_rule(Node& node) {
  MIDGE_TRY(node.entry()->prepare(node));
  for (int i = 0; i < node.input_count(); ++i) {
    MIDGE_REQUIRE(node.input(i).bound() <= node.accepted_bound(),
                  node.variable_shape(node.input(i)));
  }
  return Status::kOk;
}

MIDGE_NOINLINE Status prepare_by_rule(Node& node, int32_t code, Rule rule, bool is_needed) {
  BoundedLayer layer(node, code);
  if (!is_needed) return prepare_and_forecast(layer);
  for (int i = 0; i < node.input_count(); ++i) {
    const Bound bound = node.input(i).bound();
    if ((bound == Bound::kHead || bound == Bound::kTail) && !joins_by_itself(layer))
      MIDGE_TRY(copy_list_view(node, node.input(i)));
  }
  MIDGE_TRY(rule.lower(layer));
  node.accept_bounded(bound_along(kMaxRank - 1));
  return Status::kOk;
}

Status prepare_layer(Node& node) {
  const OperatorId id = node.entry()->id;
  const bool is_erf = compare(id, "FlexErf") == 0;
  const Rule rule = is_erf ? kElementwise : rule_for(id.code);
  if (rule.lower == nullptr || node.is_folding()) return prepare_without_rule(node);
  bool is_needed = false;
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    MIDGE_REQUIRE(!input.is_bounded() || (rule.may_be_bounded & bit_of(i)) != 0,
                  node.variable_shape(input));
    const bool gives_sizes = (rule.sizes & bit_of(i)) != 0 && input.present();
    is_needed = is_needed || input.is_bounded() || (gives_sizes && !input.is_constant());
  }
  if (!is_needed && !rule.forecasts) return node.entry()->prepare(node);
  return prepare_by_rule(node, id.code, rule, is_needed);
}

}  // namespace
}  // namespace bounded

void follow_bounded_rows(Node& node) {
  node.loader().row_follower().prepare = &bounded::prepare_layer;
}

Status prepare_and_follow_rows(Node& node, Status (*plain)(Node&)) {
  // The follower calls the layer's entry, and so comes back here.
  if (node.loader().row_follower().prepare != nullptr) return plain(node);
  follow_bounded_rows(node);
  return bounded::prepare_layer(node);
}

}  // namespace midge
