// The kernels for AArch64.
#pragma once

#include "midge/kernels/neon/neon.h"
#include "midge/kernels/simd/variants.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt8>, Isa::kNeonDot>
    : simd::PackedConvs<simd::neon_dot::Target, ConvInt8> {};
template <class Types>
struct Variants<Conv<Types>, Isa::kNeon> : simd::AllConvs<simd::neon::Target, Types> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kNeonDot>
    : simd::PackedDepthwises<simd::neon_dot::Target, ConvInt8> {};
template <class Types>
struct Variants<Depthwise<Types>, Isa::kNeon> : simd::AllDepthwises<simd::neon::Target, Types> {};

}  // namespace midge
