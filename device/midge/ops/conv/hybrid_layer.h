// Runs a dynamic-range layer with int8 weights on a kernel that packs them, where one may.
#pragma once

#include "midge/kernels/conv/hybrid_contract.h"
#include "midge/ops/conv/conv_layer.h"
#include "midge/ops/conv/mat_vec_layer.h"

namespace midge {
namespace detail {

template <class Kernel, class Portable>
Status emit_packed_hybrid(Node& node, ConvLayer& layer, ConvParams<float> p,
                          const ConvConstants<ConvHybrid>& constants) {
  HybridFinisher finisher = {};
  FinisherMemory memory;
  MIDGE_TRY(set_up(node, layer, finisher, memory));
  MIDGE_TRY((expect_product_types<Portable, HybridFinisher>(node, layer)));
  p.per_channel = finisher.per_channel;
  p.clamp = finisher.clamp;
  const Memory table = node.table<uint8_t>(
      Kernel::table_bytes(p), [&](uint8_t* bytes) { Kernel::pack(p, constants, bytes); });
  return node.emit<Kernel>(p, layer.input.values, table, memory.row_scales, layer.output,
                           node.scratch(Kernel::scratch_bytes(p)));
}

}  // namespace detail

// Portable is MatVec<ConvInt8> or DepthwiseFilters. The output must be defined.
template <class Portable>
Status emit_hybrid_layer(Node& node, ConvLayer& layer) {
  const Operand weights = layer.weights.operand;
  const Operand bias = layer.bias.operand;
  if (may_copy_weights(node) && layer.output.count() > 0 && layer.input.operand.count() > 0 &&
      layer.weight_zero == 0 && type_bits(weights.type()) == 8 && weights.is_constant() &&
      (!bias.present() || bias.is_constant())) {
    ConvParams<float> p = {};
    p.window = layer.window;
    p.in_channels = layer.in_channels;
    p.out_channels = layer.out_channels;
    p.groups = layer.groups;
    const ConvConstants<ConvHybrid> constants = {
        true, weights.data(), bias.data(), layer.weights.scales.data(), 0, 0, 0};

    Status status = Status::kOk;
    using Family = HybridFamily<kIsSame<Portable, DepthwiseFilters>>;
    const bool emitted = visit_variants<Family>(node.isas(), [&](auto tag) {
      using Kernel = typename decltype(tag)::Is;
      if (!Kernel::accepts(p, constants)) return false;
      status = detail::emit_packed_hybrid<Kernel, Portable>(node, layer, p, constants);
      return true;
    });
    if (emitted) return status;
  }
  return emit_mat_vec_layer<Portable, HybridFinisher>(node, layer);
}

}  // namespace midge
