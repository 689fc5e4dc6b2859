// The kernels for x86-64.
#pragma once

#include "midge/kernels/simd/variants.h"
#include "midge/kernels/variant_list.h"
#include "midge/kernels/x86/avx2.h"
#include "midge/kernels/x86/avx512.h"

namespace midge {

template <class Types>
struct Variants<Conv<Types>, Isa::kAvx512Vnni> : simd::PackedConvs<simd::avx512::Target, Types> {};
template <class Types>
struct Variants<Conv<Types>, Isa::kAvx2> : simd::AllConvs<simd::avx2::Target, Types> {};

template <class Types>
struct Variants<Depthwise<Types>, Isa::kAvx512Vnni>
    : simd::PackedDepthwises<simd::avx512::Target, Types> {};
template <class Types>
struct Variants<Depthwise<Types>, Isa::kAvx2> : simd::AllDepthwises<simd::avx2::Target, Types> {};

}  // namespace midge
