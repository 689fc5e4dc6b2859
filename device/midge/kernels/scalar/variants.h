// The kernels for any chip, in plain C++.
#pragma once

#include "midge/kernels/conv.h"
#include "midge/kernels/scalar/arithmetic.h"
#include "midge/kernels/scalar/conv.h"
#include "midge/kernels/scalar/depthwise.h"
#include "midge/kernels/scalar/depthwise_3x3.h"
#include "midge/kernels/scalar/depthwise_as_conv.h"
#include "midge/kernels/scalar/folder.h"
#include "midge/kernels/scalar/mat_vec.h"
#include "midge/kernels/scalar/packed_dense.h"
#include "midge/kernels/scalar/pool.h"
#include "midge/kernels/scalar/row_conv.h"
#include "midge/kernels/scalar/softmax.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <class Types>
struct Variants<Conv<Types>, Isa::kScalar>
    : KernelList<scalar::Dense<Types, scalar::MatVec<Types>>, scalar::Conv<Types>> {};

template <>
struct Variants<Conv<ConvInt8>, Isa::kScalar>
    : KernelList<scalar::PackedDense<scalar::DenseBlock<8>, scalar::MatVec<ConvInt8>>,
                 scalar::Dense<ConvInt8, scalar::MatVec<ConvInt8>>, scalar::Conv<ConvInt8>> {};

template <>
struct Variants<Conv<ConvUint8>, Isa::kScalar> : KernelList<scalar::Conv<ConvUint8>> {};

template <class Types>
struct Variants<Depthwise<Types>, Isa::kScalar> : KernelList<scalar::Depthwise<Types>> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kScalar>
    : KernelList<scalar::DepthwiseAsConv<scalar::Conv<ConvInt8>>, scalar::Depthwise3x3<ConvInt8>,
                 scalar::Depthwise<ConvInt8>> {};

template <>
struct Variants<Depthwise<ConvUint8>, Isa::kScalar>
    : KernelList<scalar::Depthwise3x3<ConvUint8>, scalar::Depthwise<ConvUint8>> {};

template <>
struct Variants<MatVec<ConvInt8>, Isa::kScalar> : KernelList<scalar::MatVec<ConvInt8>> {};

template <>
struct Variants<MatVec<ConvInt16>, Isa::kScalar> : KernelList<scalar::MatVec<ConvInt16>> {};

template <>
struct Variants<MatVec<ConvFloat32>, Isa::kScalar> : KernelList<scalar::MatVec<ConvFloat32>> {};

template <int kSign>
struct Variants<Binary<QuantizedAdd<int8_t, kSign>>, Isa::kScalar>
    : KernelList<scalar::Add<kSign>> {};

template <>
struct Variants<Binary<QuantizedMultiply<int8_t>>, Isa::kScalar> : KernelList<scalar::Multiply> {};

template <>
struct Variants<MaxPool<int8_t>, Isa::kScalar> : KernelList<scalar::MaxPool<scalar::Folder>> {};

template <>
struct Variants<AveragePool<int8_t>, Isa::kScalar>
    : KernelList<scalar::AveragePool<scalar::Folder>> {};

template <>
struct Variants<Reduce<QuantizedSum<int8_t>>, Isa::kScalar>
    : KernelList<scalar::Mean<scalar::Folder>> {};

template <class T>
struct Variants<Softmax8<T>, Isa::kScalar> : KernelList<scalar::Softmax<T>> {};

}  // namespace midge
