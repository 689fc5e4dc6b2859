// The kernels for Armv6-M (Cortex-M0 and M0+).
#pragma once

#include "midge/kernels/armv6m/conv.h"
#include "midge/kernels/armv6m/dense_block.h"
#include "midge/kernels/armv6m/depthwise_3x3.h"
#include "midge/kernels/armv6m/line_adder.h"
#include "midge/kernels/armv6m/mat_vec.h"
#include "midge/kernels/conv.h"
#include "midge/kernels/scalar/depthwise.h"
#include "midge/kernels/scalar/depthwise_as_conv.h"
#include "midge/kernels/scalar/packed_dense.h"
#include "midge/kernels/scalar/row_conv.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt8>, Isa::kArmV6m>
    : LastKernelList<scalar::PackedDense<armv6m::DenseBlock, armv6m::MatVec>,
                     scalar::Dense<ConvInt8, armv6m::MatVec>, armv6m::Conv,
                     scalar::RowConv<ConvInt8, armv6m::MatVec>> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kArmV6m>
    : LastKernelList<scalar::DepthwiseAsConv<armv6m::Conv>, armv6m::Depthwise3x3,
                     scalar::Depthwise<ConvInt8, armv6m::LineAdder>> {};

template <>
struct Variants<MatVec<ConvInt8>, Isa::kArmV6m> : LastKernelList<armv6m::MatVec> {};

}  // namespace midge
