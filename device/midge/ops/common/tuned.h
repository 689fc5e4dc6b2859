#pragma once

#include "midge/kernels/targets/variants.h"
#include "midge/loader/node.h"

namespace midge {

// The best variant of Portable whose accepts(params) holds, or else Portable itself.
template <class Portable>
const KernelInfo& tuned_kernel(IsaSet isas, const void* params) {
  const KernelInfo* chosen = &kernel_info<Portable>();
  visit_variants<Portable>(isas, [&](auto tag) {
    using Variant = typename decltype(tag)::Is;
    if (!Variant::accepts(*static_cast<const typename Portable::Params*>(params))) return false;
    chosen = &kernel_info<Variant>();
    return true;
  });
  return *chosen;
}

// Node::emit() for a kernel that targets may have variants of.
template <class Portable, class... Operands>
Status emit_tuned(Node& node, const typename Portable::Params& params,
                  const Operands&... operands) {
  return node.emit_variant<Portable>(&tuned_kernel<Portable>, params, operands...);
}

}  // namespace midge
