#pragma once

#include "midge/kernels/conv.h"
#include "midge/kernels/variants.h"

namespace midge {

// Calls use(Tag<Kernel>()) with the best kernel for a layer. Portable is a Conv or a Depthwise.
// With kMayPack false, kernels that pack their weights are not even linked.
template <class Portable, bool kMayPack, class Use>
void choose_conv_kernel(IsaSet isas, const typename Portable::Params& params,
                        const typename Portable::Constants& constants, Use use) {
  const bool chosen = visit_variants<Portable>(isas, [&](auto tag) {
    using Variant = typename decltype(tag)::Is;
    if constexpr (Variant::kPacksWeights && !kMayPack) {
      return false;
    } else {
      if (Variant::kPacksWeights && !constants.known) return false;
      if (!Variant::accepts(params, constants)) return false;
      use(tag);
      return true;
    }
  });
  if (!chosen) use(Tag<Portable>());
}

}  // namespace midge
