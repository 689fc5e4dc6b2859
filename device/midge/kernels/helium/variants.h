// The kernels for Helium (Cortex-M55).
#pragma once

#include "midge/kernels/conv.h"
#include "midge/kernels/helium/arithmetic.h"
#include "midge/kernels/helium/conv.h"
#include "midge/kernels/helium/depthwise.h"
#include "midge/kernels/helium/folder.h"
#include "midge/kernels/helium/line_adder.h"
#include "midge/kernels/helium/mat_vec.h"
#include "midge/kernels/helium/packed_depthwise.h"
#include "midge/kernels/helium/shallow_conv.h"
#include "midge/kernels/helium/softmax.h"
#include "midge/kernels/helium/wide_conv.h"
#include "midge/kernels/scalar/arithmetic.h"
#include "midge/kernels/scalar/depthwise.h"
#include "midge/kernels/scalar/depthwise_as_conv.h"
#include "midge/kernels/scalar/pool.h"
#include "midge/kernels/scalar/row_conv.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt8>, Isa::kHelium>
    : LastKernelList<helium::Dense, helium::ShallowConv, helium::Conv,
                     scalar::RowConv<ConvInt8, helium::MatVec<ConvInt8>, helium::Mover>> {};

template <>
struct Variants<Conv<ConvInt16>, Isa::kHelium> : LastKernelList<helium::WideConv<ConvInt16>> {};

template <>
struct Variants<Conv<ConvFloat32>, Isa::kHeliumFloat>
    : LastKernelList<helium::WideConv<ConvFloat32>> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kHelium>
    : LastKernelList<scalar::DepthwiseAsConv<helium::ShallowConv>,
                     scalar::DepthwiseAsConv<helium::Conv>, helium::PackedDepthwise,
                     helium::Depthwise, scalar::Depthwise<ConvInt8, helium::LineAdder<ConvInt8>>> {
};

template <>
struct Variants<Depthwise<ConvInt16>, Isa::kHelium>
    : LastKernelList<scalar::Depthwise<ConvInt16, helium::LineAdder<ConvInt16>>> {};

template <>
struct Variants<Depthwise<ConvFloat32>, Isa::kHeliumFloat>
    : LastKernelList<scalar::Depthwise<ConvFloat32, helium::LineAdder<ConvFloat32>>> {};

template <>
struct Variants<MatVec<ConvInt8>, Isa::kHelium> : LastKernelList<helium::MatVec<ConvInt8>> {};

template <>
struct Variants<MatVec<ConvInt16>, Isa::kHelium> : LastKernelList<helium::MatVec<ConvInt16>> {};

template <>
struct Variants<MatVec<ConvFloat32>, Isa::kHeliumFloat>
    : LastKernelList<helium::MatVec<ConvFloat32>> {};

template <int kSign>
struct Variants<Binary<QuantizedAdd<int8_t, kSign>>, Isa::kHelium>
    : LastKernelList<helium::Add<kSign>, scalar::Add<kSign>> {};

template <>
struct Variants<Binary<QuantizedMultiply<int8_t>>, Isa::kHelium>
    : LastKernelList<helium::Multiply, scalar::Multiply> {};

template <>
struct Variants<MaxPool<int8_t>, Isa::kHelium> : LastKernelList<scalar::MaxPool<helium::Folder>> {};

template <>
struct Variants<AveragePool<int8_t>, Isa::kHelium>
    : LastKernelList<scalar::AveragePool<helium::Folder>> {};

template <>
struct Variants<Reduce<QuantizedSum<int8_t>>, Isa::kHelium>
    : LastKernelList<scalar::Mean<helium::Folder>> {};

template <>
struct Variants<Softmax8<int8_t>, Isa::kHelium>
    : LastKernelList<scalar::Softmax<int8_t, helium::SoftmaxPasses>> {};

}  // namespace midge
