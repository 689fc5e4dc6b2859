// The kernels for AArch64.
#pragma once

#include "midge/kernels/core/variant_list.h"
#include "midge/kernels/targets/neon/neon.h"
#include "midge/kernels/targets/simd/variants.h"

namespace midge {

template <class Portable>
struct Variants<Portable, Isa::kNeonDot>
    : simd::ExtensionVariants<Portable, simd::neon_dot::Target> {};

template <class Portable>
struct Variants<Portable, Isa::kNeon> : simd::BaseVariants<Portable, simd::neon::Target> {};

}  // namespace midge
