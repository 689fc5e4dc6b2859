// The kernels for any chip, in plain C++.
#pragma once

#include "midge/kernels/conv.h"
#include "midge/kernels/scalar/conv.h"
#include "midge/kernels/scalar/dense.h"
#include "midge/kernels/scalar/depthwise.h"
#include "midge/kernels/scalar/depthwise_3x3.h"
#include "midge/kernels/scalar/depthwise_as_conv.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <class Types>
struct Variants<Conv<Types>, Isa::kScalar> : KernelList<scalar::Conv<Types>> {};

template <>
struct Variants<Conv<ConvInt8>, Isa::kScalar>
    : KernelList<scalar::Dense<ConvInt8>, scalar::Conv<ConvInt8>> {};

template <>
struct Variants<Conv<ConvInt16>, Isa::kScalar>
    : KernelList<scalar::Dense<ConvInt16>, scalar::Conv<ConvInt16>> {};

template <class Types>
struct Variants<Depthwise<Types>, Isa::kScalar> : KernelList<scalar::Depthwise<Types>> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kScalar>
    : KernelList<scalar::DepthwiseAsConv<scalar::Conv<ConvInt8>>, scalar::Depthwise3x3<ConvInt8>,
                 scalar::Depthwise<ConvInt8>> {};

template <>
struct Variants<Depthwise<ConvUint8>, Isa::kScalar>
    : KernelList<scalar::Depthwise3x3<ConvUint8>, scalar::Depthwise<ConvUint8>> {};

}  // namespace midge
