// The kernels for Helium (Cortex-M55).
#pragma once

#include "midge/kernels/conv.h"
#include "midge/kernels/helium/conv.h"
#include "midge/kernels/helium/depthwise.h"
#include "midge/kernels/scalar/depthwise_as_conv.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt8>, Isa::kHelium> : KernelList<helium::Dense, helium::Conv> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kHelium>
    : KernelList<scalar::DepthwiseAsConv<helium::Conv>, helium::Depthwise> {};

}  // namespace midge
