// The kernels for RV32 with the M extension.
#pragma once

#include "midge/kernels/conv.h"
#include "midge/kernels/riscv/conv.h"
#include "midge/kernels/scalar/depthwise_as_conv.h"
#include "midge/kernels/scalar/row_conv.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt8>, Isa::kRiscV>
    : LastKernelList<scalar::Dense<ConvInt8, riscv::MatVec>, riscv::Conv> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kRiscV>
    : LastKernelList<scalar::DepthwiseAsConv<riscv::Conv>, riscv::Depthwise3x3, riscv::Depthwise> {
};

template <>
struct Variants<MatVec<ConvInt8>, Isa::kRiscV> : LastKernelList<riscv::MatVec> {};

}  // namespace midge
