// The kernels for RV32 with the M extension.
#pragma once

#include "midge/kernels/conv.h"
#include "midge/kernels/riscv/conv.h"
#include "midge/kernels/scalar/depthwise_as_conv.h"
#include "midge/kernels/scalar/packed_dense.h"
#include "midge/kernels/scalar/row_conv.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt8>, Isa::kRiscV>
    : LastKernelList<scalar::PackedDense<scalar::DenseBlock<16>, riscv::MatVec>,
                     scalar::Dense<ConvInt8, riscv::MatVec>, riscv::Conv<ConvInt8>> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kRiscV>
    : LastKernelList<scalar::DepthwiseAsConv<riscv::Conv<ConvInt8>>, riscv::Depthwise3x3,
                     riscv::Depthwise> {};

template <>
struct Variants<MatVec<ConvInt8>, Isa::kRiscV> : LastKernelList<riscv::MatVec> {};

template <>
struct Variants<Conv<ConvUint8>, Isa::kRiscV> : LastKernelList<riscv::Conv<ConvUint8>> {};

}  // namespace midge
