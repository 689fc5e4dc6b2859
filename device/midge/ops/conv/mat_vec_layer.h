// Runs a layer on MatVecConv.
#pragma once

#include "midge/kernels/conv/mat_vec_conv.h"
#include "midge/ops/common/product.h"
#include "midge/ops/conv/finishers.h"

namespace midge {

// Checks a layer whose finisher has been set up.
template <class Portable, class Finisher>
Status expect_product_types(Node& node, const WeightedLayer& layer) {
  return expect_layer_types(node, layer, TypeOf<typename Portable::Value>::kValue,
                            kWeightType<Portable>, TypeOf<typename Finisher::Bias>::kValue,
                            TypeOf<typename Finisher::Output>::kValue);
}

// Portable is a MatVec, a PackedMatVec or DepthwiseFilters. The output must be defined.
template <class Portable, class Finisher, class Direction = DirectTaps>
Status emit_mat_vec_layer(Node& node, ConvLayer& layer) {
  if (layer.output.count() == 0) return Status::kOk;
  Finisher finisher = {};
  FinisherMemory memory;
  MIDGE_TRY(set_up(node, layer, finisher, memory));
  MIDGE_TRY((expect_product_types<Portable, Finisher>(node, layer)));
  const FilterBank bank = {layer.window, layer.in_channels, layer.out_channels, layer.groups,
                           layer.weight_zero};
  return with_best_product<Portable>(node, [&](auto tag) {
    using Product = typename decltype(tag)::Is;
    using Filters = Conditional<kIsSame<Product, DepthwiseFilters>, Product, RowFilters<Product>>;
    return node.emit<MatVecConv<Filters, Direction, Finisher>>(
        {bank, finisher}, layer.input.values, layer.weights.values, layer.bias.values,
        memory.factors, memory.row_scales, layer.output);
  });
}

// The finisher that does what conv_contract.h does with these types.
template <class Types>
using FinisherFor = Conditional<kIsFloat<typename Types::Value>, FloatFinisher,
                                MultiplierFinisher<typename Types::Value, typename Types::Sum>>;

}  // namespace midge
