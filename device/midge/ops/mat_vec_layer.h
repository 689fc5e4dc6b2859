// Runs a layer on MatVecConv.
#pragma once

#include "midge/kernels/conv/mat_vec_conv.h"
#include "midge/ops/product.h"
#include "midge/ops/stages.h"

namespace midge {

// Checks a layer whose stage has been set up.
template <class Portable, class Stage>
Status expect_product_types(Node& node, const WeightedLayer& layer) {
  return expect_layer_types(node, layer, TypeOf<typename Portable::Value>::kValue,
                            kWeightType<Portable>, TypeOf<typename Stage::Bias>::kValue,
                            TypeOf<typename Stage::Output>::kValue);
}

// Portable is a MatVec, a PackedMatVec or DepthwiseFilters. The output must be defined.
template <class Portable, class Stage, class Direction = DirectTaps>
Status emit_mat_vec_layer(Node& node, ConvLayer& layer) {
  if (layer.output.count() == 0) return Status::kOk;
  Stage stage = {};
  StageMemory memory;
  MIDGE_TRY(set_up(node, layer, stage, memory));
  MIDGE_TRY((expect_product_types<Portable, Stage>(node, layer)));
  const FilterBank bank = {layer.window, layer.in_channels, layer.out_channels, layer.groups,
                           layer.weight_zero};
  return with_best_product<Portable>(node, [&](auto tag) {
    using Product = typename decltype(tag)::Is;
    using Filters = Conditional<kIsSame<Product, DepthwiseFilters>, Product, RowFilters<Product>>;
    return node.emit<MatVecConv<Filters, Direction, Stage>>(
        {bank, stage}, layer.input.values, layer.weights.values, layer.bias.values, memory.factors,
        memory.row_scales, layer.output);
  });
}

// The stage that does what conv_contract.h does with these types.
template <class Types>
using StageFor = Conditional<kIsFloat<typename Types::Value>, FloatStage,
                             MultiplierStage<typename Types::Value, typename Types::Sum>>;

}  // namespace midge
