// The variants that an instruction set gains by including loops.inc.
#pragma once

#include "midge/kernels/conv.h"
#include "midge/kernels/simd/conv.h"
#include "midge/kernels/variant_list.h"

namespace midge::simd {

template <class Target, class Types>
using PackedConvs = KernelList<PackedConv<Target, Types>>;
template <class Target, class Types>
using PackedDepthwises = KernelList<PackedDepthwise<Target, Types>, PackedFanOut<Target, Types>>;

// The in-place kernels have 32-bit sums, which 16-bit values would overflow.
template <class Target, class Types>
using AllConvs = Conditional<kIsSame<Types, ConvInt16>, PackedConvs<Target, Types>,
                             KernelList<PackedConv<Target, Types>, InPlaceConv<Target, Types>>>;
template <class Target, class Types>
using AllDepthwises =
    Conditional<kIsSame<Types, ConvInt16>, PackedDepthwises<Target, Types>,
                KernelList<PackedDepthwise<Target, Types>, PackedFanOut<Target, Types>,
                           InPlaceDepthwise<Target, Types>>>;

}  // namespace midge::simd
