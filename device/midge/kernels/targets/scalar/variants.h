// The kernels for any chip, in plain C++.
#pragma once

#include "midge/kernels/conv/conv.h"
#include "midge/kernels/core/variant_list.h"
#include "midge/kernels/drivers/depthwise_as_conv.h"
#include "midge/kernels/drivers/float_cells.h"
#include "midge/kernels/drivers/hybrid/in_place.h"
#include "midge/kernels/drivers/packed_dense.h"
#include "midge/kernels/drivers/pool.h"
#include "midge/kernels/drivers/row_conv.h"
#include "midge/kernels/drivers/spectrogram.h"
#include "midge/kernels/drivers/word/fixed_cells.h"
#include "midge/kernels/drivers/word/layer_norm.h"
#include "midge/kernels/drivers/word/narrowing.h"
#include "midge/kernels/drivers/word/svdf.h"
#include "midge/kernels/targets/scalar/arithmetic.h"
#include "midge/kernels/targets/scalar/blender.h"
#include "midge/kernels/targets/scalar/channel_blocks.h"
#include "midge/kernels/targets/scalar/conv.h"
#include "midge/kernels/targets/scalar/dense_block.h"
#include "midge/kernels/targets/scalar/fft.h"
#include "midge/kernels/targets/scalar/float_elements.h"
#include "midge/kernels/targets/scalar/float_tiles.h"
#include "midge/kernels/targets/scalar/gate_curves.h"
#include "midge/kernels/targets/scalar/line_adder.h"
#include "midge/kernels/targets/scalar/mat_vec.h"
#include "midge/kernels/targets/scalar/packed_mat_vec.h"
#include "midge/kernels/targets/scalar/quantize.h"
#include "midge/kernels/targets/scalar/row_passes.h"
#include "midge/kernels/targets/scalar/slider.h"
#include "midge/kernels/targets/scalar/softmax.h"
#include "midge/kernels/targets/scalar/window_reducer.h"
#include "midge/kernels/targets/scalar/word_math.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt16>, Isa::kScalar>
    : KernelList<drivers::Dense<ConvInt16, scalar::MatVec<ConvInt16>>, scalar::Conv<ConvInt16>> {};

template <>
struct Variants<Conv<ConvInt8>, Isa::kScalar>
    : KernelList<drivers::PackedDense<scalar::DenseBlock<8>, scalar::MatVec<ConvInt8>>,
                 drivers::Dense<ConvInt8, scalar::MatVec<ConvInt8>>, scalar::Conv<ConvInt8>> {};

template <>
struct Variants<Conv<ConvUint8>, Isa::kScalar>
    : KernelList<scalar::Conv<ConvUint8>, drivers::RowConv<ConvUint8, scalar::MatVec<ConvUint8>>> {
};

template <>
struct Variants<Conv<ConvFloat32>, Isa::kScalar>
    : KernelList<drivers::DirectConv<scalar::FloatTiles>,
                 drivers::RowConv<ConvFloat32, scalar::MatVec<ConvFloat32>>> {};

template <class Types>
struct Variants<Depthwise<Types>, Isa::kScalar>
    : KernelList<drivers::BlockDepthwise<scalar::ChannelBlocks<Types>>> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kScalar>
    : KernelList<drivers::DepthwiseAsConv<scalar::Conv<ConvInt8>>, scalar::Depthwise3x3<ConvInt8>,
                 scalar::Depthwise<ConvInt8>> {};

template <>
struct Variants<HybridFamily<true>, Isa::kScalar>
    : KernelList<drivers::HybridDepthwise<scalar::LineAdder<ConvInt8>>> {};

template <>
struct Variants<QuantizeRows, Isa::kScalar> : KernelList<drivers::QuantizeRows<scalar::RowPasses>> {
};

template <>
struct Variants<ResizeBilinear<FixedPointBlend<int8_t>>, Isa::kScalar>
    : KernelList<drivers::Resize<scalar::Blender>> {};

template <class Types, int kBits>
struct Variants<PackedMatVec<Types, kBits>, Isa::kScalar>
    : KernelList<scalar::PackedMatVec<Types, kBits>> {};

template <>
struct Variants<MatVec<ConvUint8>, Isa::kScalar> : KernelList<scalar::MatVec<ConvUint8>> {};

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

template <int kSign>
struct Variants<Binary<Add<float, kSign>>, Isa::kScalar>
    : KernelList<scalar::FloatArithmetic<Add<float, kSign>>> {};

template <>
struct Variants<Binary<Multiply<float>>, Isa::kScalar>
    : KernelList<scalar::FloatArithmetic<Multiply<float>>> {};

template <>
struct Variants<Unary<Logistic>, Isa::kScalar> : KernelList<scalar::FloatCurve<Logistic>> {};

template <>
struct Variants<Unary<Tanh>, Isa::kScalar> : KernelList<scalar::FloatCurve<Tanh>> {};

template <class T>
struct Variants<MaxPool<T>, Isa::kScalar> : KernelList<drivers::MaxPool<scalar::WindowReducer, T>> {
};

template <class T>
struct Variants<AveragePool<T>, Isa::kScalar>
    : KernelList<drivers::DividingPool<scalar::WindowReducer, T>> {};

template <>
struct Variants<AveragePool<int8_t>, Isa::kScalar>
    : KernelList<drivers::AveragePool<scalar::WindowReducer>> {};

template <>
struct Variants<AveragePool<int16_t>, Isa::kScalar>
    : KernelList<drivers::DividingPool<scalar::WindowReducer, int16_t>,
                 drivers::DividingPool<scalar::WindowReducer, int16_t, int64_t>> {};

template <>
struct Variants<Reduce<Mean<float>>, Isa::kScalar>
    : KernelList<drivers::TotalledMean<scalar::WindowReducer, Mean<float>>> {};

template <class T>
struct Variants<Reduce<QuantizedSum<T>>, Isa::kScalar>
    : KernelList<drivers::TotalledMean<scalar::WindowReducer, QuantizedSum<T>>> {};

template <>
struct Variants<Reduce<QuantizedSum<int8_t>>, Isa::kScalar>
    : KernelList<drivers::Mean<scalar::WindowReducer>, drivers::RowSums<scalar::WordMath>> {};

template <class T>
struct Variants<Unary<Quantize<T>>, Isa::kScalar> : KernelList<scalar::Quantize<T>> {};

template <class T>
struct Variants<Softmax8<T>, Isa::kScalar> : KernelList<scalar::Softmax<T>> {};

template <>
struct Variants<Unary<Rescale<int16_t, int8_t>>, Isa::kScalar>
    : KernelList<drivers::Narrowing<scalar::WordMath>> {};

template <class State>
struct Variants<SvdfLoops<State>, Isa::kScalar>
    : KernelList<drivers::SvdfLoops<State, scalar::WordMath>> {};

template <class Types>
struct Variants<LstmCells<PlainFixedMath<Types>>, Isa::kScalar>
    : KernelList<drivers::PlainFixedCells<Types, scalar::WordMath>> {};

template <>
struct Variants<LstmCells<FullFixedMath>, Isa::kScalar>
    : KernelList<drivers::FixedCells<FullFixedMath, scalar::WordMath>> {};

template <class Weight>
struct Variants<LstmCells<FloatMath<Weight>>, Isa::kScalar>
    : KernelList<drivers::FloatCells<Weight, scalar::GateCurves>> {};

template <>
struct Variants<Binary<QuantizedSquaredDifference<int8_t>>, Isa::kScalar>
    : KernelList<drivers::SquaredDifference<scalar::WordMath>> {};

template <class T>
struct Variants<RealFft<T>, Isa::kScalar> : KernelList<drivers::RealFft<scalar::FftPasses<T>>> {};

template <class Sample>
struct Variants<Spectrogram<Sample>, Isa::kScalar>
    : KernelList<drivers::Spectrogram<Sample, scalar::FftPasses<float>>> {};

}  // namespace midge
