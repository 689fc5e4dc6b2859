#pragma once

#include "midge/kernels/variants.h"
#include "midge/loader/node.h"

namespace midge {

// Emits the best variant of Portable whose accepts(params) holds, or else Portable itself.
template <class Portable, class... Operands>
Status emit_tuned(Node& node, const typename Portable::Params& params,
                  const Operands&... operands) {
  Status status = Status::kOk;
  const bool emitted = visit_variants<Portable>(node.isas(), [&](auto tag) {
    using Variant = typename decltype(tag)::Is;
    if (!Variant::accepts(params)) return false;
    status = node.emit<Variant>(params, operands...);
    return true;
  });
  return emitted ? status : node.emit<Portable>(params, operands...);
}

}  // namespace midge
