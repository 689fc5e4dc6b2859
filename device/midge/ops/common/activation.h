// The activation that an operator can have fused into it.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/kernels/core/clamp.h"
#include "midge/loader/node.h"

namespace midge {

enum class Activation : uint8_t { kNone, kRelu, kReluN1To1, kRelu6, kTanh, kSignBit };

// The range that `activation` holds `output` to. An 8-bit or 16-bit output with a scale is taken as
// quantised, and must have passed expect_quantized().
template <class T>
MIDGE_AT_LOAD Status clamp_for(Node& node, Activation activation, Affine output, Clamp<T>& range) {
  MIDGE_REQUIRE(activation <= Activation::kRelu6,
                node.bad_option("fused activation", static_cast<int>(activation)));
  range = {lowest<T>(), highest<T>()};
  if (activation == Activation::kNone) return Status::kOk;

  const float scale = sizeof(T) <= 2 ? output.scale : 0;
  const auto zero = static_cast<float>(scale > 0 ? output.zero_point : 0);
  const auto stored = [&](float real) {
    if constexpr (kIsFloat<T>) {
      return real;
    } else {
      return truncate_saturating<T>(scale > 0 ? roundf(real / scale) + zero : real);
    }
  };
  range.min = stored(activation == Activation::kReluN1To1 ? -1.0F : 0.0F);
  if (activation == Activation::kReluN1To1) range.max = stored(1.0F);
  if (activation == Activation::kRelu6) range.max = stored(6.0F);
  return Status::kOk;
}

template <class T>
Status clamp_for(Node& node, Activation activation, Operand output, Clamp<T>& range) {
  return clamp_for(node, activation, sizeof(T) <= 2 ? output.affine() : Affine(), range);
}

}  // namespace midge
