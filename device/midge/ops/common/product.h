// Chooses a target's variant of a MatVec.
#pragma once

#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/targets/variants.h"
#include "midge/loader/node.h"

namespace midge {

// Returns use(Tag<Product>()) for the best variant of Portable, or else for Portable itself.
template <class Portable, class Use>
Status with_best_product(const Node& node, Use use) {
  // Targets tune only the types of conv_contract.h.
  if constexpr (!kIsSame<Portable, MatVec<ConvInt16x16>>) {
    Status status = Status::kOk;
    const bool tuned = visit_variants<Portable>(node.isas(), [&](auto tag) {
      status = use(tag);
      return true;
    });
    if (tuned) return status;
  }
  return use(Tag<Portable>());
}

// The type of tensor that a portable product reads its weights from.
template <class Portable>
constexpr Type kWeightType = TypeOf<typename Portable::Weight>::kValue;
template <class Types, int kBits>
inline constexpr Type kWeightType<PackedMatVec<Types, kBits>> =
    kBits == 4 ? Type::kInt4 : Type::kInt2;

}  // namespace midge
