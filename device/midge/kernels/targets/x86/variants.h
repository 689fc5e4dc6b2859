// The kernels for x86-64.
#pragma once

#include "midge/kernels/core/variant_list.h"
#include "midge/kernels/targets/simd/variants.h"
#include "midge/kernels/targets/x86/avx2.h"
#include "midge/kernels/targets/x86/avx512.h"

namespace midge {

template <class Portable>
struct Variants<Portable, Isa::kAvx512Vnni>
    : simd::ExtensionVariants<Portable, simd::avx512::Target> {};

template <class Portable>
struct Variants<Portable, Isa::kAvx2>
    : simd::Joined<simd::FewPixelVariants<Portable, simd::avx2::Target>,
                   simd::BaseVariants<Portable, simd::avx2::Target>> {};

}  // namespace midge
