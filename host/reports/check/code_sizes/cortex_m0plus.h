// Written by scripts/code_sizes/fit.py. code_sizes.h says how to read it.
#pragma once

#include "midge/kernels/control/bounded.h"
#include "midge/kernels/control/control_flow.h"
#include "midge/kernels/control/reject.h"
#include "midge/kernels/conv/batch_matmul.h"
#include "midge/kernels/conv/conv.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/conv/finishers.h"
#include "midge/kernels/conv/mat_vec.h"
#include "midge/kernels/conv/mat_vec_conv.h"
#include "midge/kernels/conv/quantize_rows.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/elementwise/activations.h"
#include "midge/kernels/elementwise/arithmetic.h"
#include "midge/kernels/elementwise/binary.h"
#include "midge/kernels/elementwise/cast.h"
#include "midge/kernels/elementwise/curve.h"
#include "midge/kernels/elementwise/division.h"
#include "midge/kernels/elementwise/functions.h"
#include "midge/kernels/elementwise/logic.h"
#include "midge/kernels/elementwise/lookup.h"
#include "midge/kernels/elementwise/quantize.h"
#include "midge/kernels/elementwise/unary.h"
#include "midge/kernels/movement/copy.h"
#include "midge/kernels/movement/gather.h"
#include "midge/kernels/movement/mirror_pad.h"
#include "midge/kernels/movement/pad.h"
#include "midge/kernels/movement/resize.h"
#include "midge/kernels/movement/scatter.h"
#include "midge/kernels/movement/slice.h"
#include "midge/kernels/movement/strided_copy.h"
#include "midge/kernels/recurrent/recurrent.h"
#include "midge/kernels/recurrent/recurrent_fixed.h"
#include "midge/kernels/recurrent/svdf.h"
#include "midge/kernels/reduce/pool.h"
#include "midge/kernels/reduce/reduce.h"
#include "midge/kernels/reduce/reducers.h"
#include "midge/kernels/reduce/softmax.h"
#include "midge/kernels/reduce/softmax_int16.h"
#include "midge/kernels/search/detection.h"
#include "midge/kernels/search/ranking.h"
#include "midge/kernels/signal/audio_features.h"
#include "midge/kernels/signal/fourier.h"
#include "midge/kernels/targets/armv6m/variants.h"
#include "midge/kernels/targets/scalar/variants.h"
#include "reports/check/code_sizes/code_sizes.h"

// clang-format off
namespace midge::measured::cortex_m0plus {

inline const host::KernelSize kKernels[] = {
  {MIDGE_KERNEL(AutoScale), {91, 0, {0}}},
  {MIDGE_KERNEL(AveragePool<float>), {92, 540, {0, 1, 2, 3, 4}}},
  {MIDGE_KERNEL(AveragePool<int16_t>), {91, 1264, {0}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvFloat32>, FloatFinisher>), {143, 444, {0, 1, 2, 5, 6}}},
  {MIDGE_KERNEL(BatchMatMul<armv6m::MatVec, MultiplierFinisher<int8_t, int32_t>>), {166, 756, {5, 7, 8}}},
  {MIDGE_KERNEL(BatchMatMul<scalar::MatVec<ConvFloat32>, FloatFinisher>), {155, 676, {0, 1, 2, 5, 6, 7, 9}}},
  {MIDGE_KERNEL(BinEnergies), {63, 0, {}}},
  {MIDGE_KERNEL(Binary<Add<float, -1>>), {89, 0, {0, 1, 10}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Add<float, 1>>), {87, 0, {0, 1, 2}}},
  {MIDGE_KERNEL(Binary<Add<float, 1>>), {224, 0, {0, 1, 2, 5, 11}}},
  {MIDGE_KERNEL(Binary<Add<int32_t, 1>>), {32, 0, {}}},
  {MIDGE_KERNEL(Binary<Compare<float>>), {86, 0, {1}}},
  {MIDGE_KERNEL(Binary<Compare<int32_t>>), {44, 0, {}}},
  {MIDGE_KERNEL(Binary<Divide<float>>), {220, 0, {0, 1, 3, 5, 11}}},
  {MIDGE_KERNEL(Binary<Divide<int32_t>>), {51, 4, {7}}},
  {MIDGE_KERNEL(Binary<Logical>), {33, 0, {}}},
  {MIDGE_KERNEL(Binary<Maximum<float>>), {63, 0, {1}}},
  {MIDGE_KERNEL(Binary<Maximum<int32_t>>), {39, 0, {}}},
  {MIDGE_KERNEL(Binary<Minimum<float>>), {63, 0, {1}}},
  {MIDGE_KERNEL(Binary<Minimum<int32_t>>), {39, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Multiply<float>>), {100, 0, {0, 1, 6}}},
  {MIDGE_KERNEL(Binary<Multiply<float>>), {228, 0, {0, 1, 5, 6, 11}}},
  {MIDGE_KERNEL(Binary<Multiply<int32_t>>), {35, 0, {}}},
  {MIDGE_KERNEL(Binary<ParametricRelu>), {71, 0, {0, 1, 6}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, -1>>), {120, 644, {5, 11}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, 1>>), {118, 644, {5, 11}}},
  {MIDGE_KERNEL(Binary<QuantizedParametricRelu<int8_t, int8_t>>), {107, 516, {5, 11}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int8_t>>), {116, 612, {5, 11}}},
  {MIDGE_KERNEL(Binary<SquaredDifference<float>>), {164, 0, {0, 5, 6, 10, 11}}},
  {MIDGE_KERNEL(ChannelLogs), {163, 260, {0}}},
  {MIDGE_KERNEL(ChannelRoots), {427, 0, {0}}},
  {MIDGE_KERNEL(ComplexMagnitude<float>), {41, 548, {0, 1, 2, 3, 6, 10, 12}}},
  {MIDGE_KERNEL(ControlGain), {191, 0, {0}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32 && steps <= 4, Copy), {30, 0, {13}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32, Copy), {29, 0, {14}}},
  {MIDGE_KERNEL(Copy), {24, 0, {14}}},
  {MIDGE_KERNEL(CountDown), {30, 0, {}}},
  {MIDGE_KERNEL(DecodeDetections), {436, 2624, {0, 1, 2, 3, 4, 5, 6, 10, 14, 15, 16, 17}}},
  {MIDGE_KERNEL(DynamicSlice), {182, 1180, {5, 7, 14, 18}}},
  {MIDGE_KERNEL(FixedSvdf<armv6m::MatVec, int8_t>), {110, 604, {5, 8, 13}}},
  {MIDGE_KERNEL(Gather), {71, 0, {14}}},
  {MIDGE_KERNEL(GatherNd), {172, 0, {14}}},
  {MIDGE_KERNEL(LogSoftmaxFloat), {164, 24, {0, 1, 2, 3, 4, 6, 10, 15, 16, 17, 19, 20}}},
  {MIDGE_KERNEL(Lookup16), {68, 0, {}}},
  {MIDGE_KERNEL(Lookup8), {37, 0, {}}},
  {MIDGE_KERNEL(Lstm<PlainFixedMath<ConvInt8>, armv6m::MatVec>), {406, 1684, {5, 8, 14, 21}}},
  {MIDGE_KERNEL_IF(number(p.bank.out_channels) <= 16, MatVecConv<RowFilters<armv6m::MatVec>, DirectTaps, HybridFinisher>), {198, 4, {0, 1, 2, 4, 5, 6, 7, 8, 14, 22}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<armv6m::MatVec>, DirectTaps, HybridFinisher>), {245, 4, {0, 1, 2, 4, 5, 6, 7, 8, 14, 22}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<armv6m::MatVec>, TransposedTaps, HybridFinisher>), {199, 740, {0, 1, 2, 4, 5, 6, 7, 8, 14}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<armv6m::MatVec>, TransposedTaps, MultiplierFinisher<int8_t, int32_t>>), {207, 796, {5, 7, 8}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvFloat32>>, TransposedTaps, FloatFinisher>), {143, 872, {0, 1, 2, 5, 6, 7, 9}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvInt16>>, TransposedTaps, MultiplierFinisher<int16_t, int64_t>>), {200, 1128, {5, 7, 23}}},
  {MIDGE_KERNEL(MaxPool<float>), {95, 516, {1}}},
  {MIDGE_KERNEL(MaxPool<int16_t>), {94, 496, {}}},
  {MIDGE_KERNEL(MirrorPad<4>), {232, 388, {5, 13, 14, 18, 24}}},
  {MIDGE_KERNEL(PadUpTo<4>), {124, 0, {5, 13, 14, 24}}},
  {MIDGE_KERNEL_IF(number(p.asymmetric) <= 0, QuantizeRows), {141, 4, {0, 1, 2, 3, 4, 6, 15, 25, 26, 27}}},
  {MIDGE_KERNEL_IF(steps <= 1, QuantizeRows), {551, 4, {0, 1, 2, 3, 4, 6, 15, 25, 26}}},
  {MIDGE_KERNEL(QuantizeRows), {52, 4, {0, 1, 2, 3, 4, 6, 15, 25, 26, 27}}},
  {MIDGE_KERNEL(RealFft<float>), {65, 3512, {0, 1, 2, 5, 6, 7, 10}}},
  {MIDGE_KERNEL(RealFft<int16_t>), {43, 3428, {5, 7}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int32_t>>), {204, 536, {1, 5, 7}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int64_t>>), {216, 536, {1, 5, 7}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int32_t>>), {192, 512, {5, 7}}},
  {MIDGE_KERNEL(Reduce<Largest<float>>), {126, 0, {1, 14}}},
  {MIDGE_KERNEL(Reduce<Largest<int16_t>>), {104, 0, {14}}},
  {MIDGE_KERNEL(Reduce<Largest<int8_t>>), {71, 584, {5, 7, 14}}},
  {MIDGE_KERNEL_IF(steps <= 1 && number(p.shape.sizes[0]) <= 16, Reduce<Mean<float>>), {114, 0, {0, 2, 3}}},
  {MIDGE_KERNEL_IF(steps <= 1, Reduce<Mean<float>>), {119, 0, {0, 2, 3, 5}}},
  {MIDGE_KERNEL(Reduce<Mean<float>>), {70, 524, {0, 2, 3, 4, 5, 7}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int16_t>>), {119, 676, {7}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int8_t>>), {91, 772, {7}}},
  {MIDGE_KERNEL(Reduce<Smallest<float>>), {220, 4, {1, 7}}},
  {MIDGE_KERNEL(Reduce<Sum<float>>), {94, 0, {0, 2, 14}}},
  {MIDGE_KERNEL(Reject<int16_t>), {37, 0, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int16_t>>), {71, 568, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int8_t>>), {71, 476, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FloatBlend<float>>), {72, 624, {0, 1, 2, 4, 6, 10, 15}}},
  {MIDGE_KERNEL(ResizeNearest), {236, 0, {0, 1, 2, 4, 6, 14, 15}}},
  {MIDGE_KERNEL(Select<uint32_t>), {138, 0, {5, 11}}},
  {MIDGE_KERNEL(Softmax16), {48, 2756, {0}}},
  {MIDGE_KERNEL_IF(number(p.rows) <= 1, SoftmaxFloat), {124, 24, {0, 1, 2, 3, 4, 6, 10, 15, 16, 17}}},
  {MIDGE_KERNEL(SoftmaxFloat), {178, 24, {0, 1, 2, 3, 4, 6, 10, 15, 16, 17}}},
  {MIDGE_KERNEL(SpliceRows), {53, 0, {14}}},
  {MIDGE_KERNEL(Store<uint32_t>), {21, 0, {}}},
  {MIDGE_KERNEL(Store<uint8_t>), {18, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<16>), {340, 0, {5}}},
  {MIDGE_KERNEL(StridedCopy<1>), {49, 0, {14}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 1, StridedCopy<3>), {164, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<3>), {191, 0, {14}}},
  {MIDGE_KERNEL(SubtractNoise), {311, 0, {}}},
  {MIDGE_KERNEL(TopK<float, int32_t>), {476, 0, {1}}},
  {MIDGE_KERNEL(TransposeMatrices<float>), {76, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<int8_t>), {62, 0, {}}},
  {MIDGE_KERNEL(TriangleFilters), {299, 0, {}}},
  {MIDGE_KERNEL(Unary<Absolute<float>>), {31, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<float>>>), {39, 0, {0, 4}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<int32_t>>>), {31, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int32_t>>>), {7, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int8_t>>>), {23, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<uint32_t>, PlainFormat<int32_t>>>), {35, 0, {}}},
  {MIDGE_KERNEL(Unary<Dequantize<int8_t>>), {49, 0, {0, 4, 6}}},
  {MIDGE_KERNEL(Unary<Elu>), {55, 0, {0, 1, 2, 3, 4, 6, 10, 15, 19, 28}}},
  {MIDGE_KERNEL(Unary<Gelu>), {62, 2656, {0, 1, 2, 3, 4, 6, 10, 15, 16}}},
  {MIDGE_KERNEL(Unary<HardSwish>), {100, 0, {0, 1, 2, 3, 6}}},
  {MIDGE_KERNEL(Unary<LeakyRelu>), {55, 0, {0, 1, 6}}},
  {MIDGE_KERNEL(Unary<Logarithm>), {32, 4, {0, 1, 2, 3, 4, 6, 10, 19, 20}}},
  {MIDGE_KERNEL(Unary<Logistic16>), {187, 0, {21}}},
  {MIDGE_KERNEL(Unary<Logistic>), {62, 24, {0, 1, 2, 3, 4, 6, 10, 15, 16, 17}}},
  {MIDGE_KERNEL(Unary<Negate<float>>), {36, 0, {}}},
  {MIDGE_KERNEL(Unary<Quantize<int8_t>>), {137, 0, {0, 1, 2, 3, 15, 19}}},
  {MIDGE_KERNEL(Unary<QuantizedFunction<int16_t, Absolute<int32_t>>>), {71, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedLeakyRelu<int16_t>>), {72, 368, {}}},
  {MIDGE_KERNEL(Unary<QuantizedReciprocalSquareRoot<int16_t>>), {641, 0, {}}},
  {MIDGE_KERNEL(Unary<ReciprocalSquareRoot>), {44, 4, {0, 1, 2, 3, 6, 10, 12, 19, 29}}},
  {MIDGE_KERNEL(Unary<Relu>), {76, 0, {1}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int16_t>>), {81, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int8_t>>), {120, 0, {}}},
  {MIDGE_KERNEL(Unary<RescaleToInt32<int16_t>>), {216, 0, {}}},
  {MIDGE_KERNEL(Unary<Square>), {40, 0, {0, 6}}},
  {MIDGE_KERNEL(Unary<SquareRoot>), {32, 4, {0, 1, 2, 3, 6, 10, 12, 19, 29}}},
  {MIDGE_KERNEL(Unary<Tanh16>), {109, 0, {21}}},
  {MIDGE_KERNEL(Unary<Tanh>), {33, 208, {0, 1, 2, 3, 4, 6, 10, 15, 19, 28}}},
  {MIDGE_KERNEL(WindowFrames), {67, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, armv6m::Conv), {164, 0, {5, 30, 31}}},
  {MIDGE_KERNEL(armv6m::Conv), {172, 1268, {5, 7, 30, 31, 32}}},
  {MIDGE_KERNEL(armv6m::Depthwise3x3), {145, 1888, {5, 31}}},
  {MIDGE_KERNEL(scalar::Add<-1>), {115, 1416, {5, 11}}},
  {MIDGE_KERNEL(scalar::Add<1>), {116, 1416, {5, 11}}},
  {MIDGE_KERNEL(drivers::AveragePool<scalar::WindowReducer>), {91, 828, {5, 7, 26, 33}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvFloat32>), {156, 0, {0, 1, 2, 6, 34}}},
  {MIDGE_KERNEL(scalar::Conv<ConvFloat32>), {165, 1192, {0, 1, 2, 4, 6, 7, 32, 34}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvInt16>), {162, 0, {35}}},
  {MIDGE_KERNEL(scalar::Conv<ConvInt16>), {174, 1188, {7, 32, 35}}},
  {MIDGE_KERNEL(scalar::Conv<ConvUint8>), {168, 4600, {5, 7, 32}}},
  {MIDGE_KERNEL(drivers::Dense<ConvFloat32, scalar::MatVec<ConvFloat32>>), {154, 304, {0, 1, 2, 6, 9, 36}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt16, scalar::MatVec<ConvInt16>>), {156, 376, {23, 37}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt8, armv6m::MatVec>), {157, 304, {8, 38}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvFloat32, scalar::LineAdder<ConvFloat32, 4>>), {135, 1976, {0, 1, 2, 6, 7, 36}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt16, scalar::LineAdder<ConvInt16, 4>>), {147, 1992, {7, 37}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt8, armv6m::LineAdder>), {143, 1656, {7, 38}}},
  {MIDGE_KERNEL(drivers::MaxPool<scalar::WindowReducer>), {94, 1228, {7}}},
  {MIDGE_KERNEL(drivers::Mean<scalar::WindowReducer>), {110, 0, {33}}},
  {MIDGE_KERNEL(scalar::Multiply), {103, 424, {5, 11}}},
  {MIDGE_KERNEL(drivers::PackedDense<armv6m::DenseBlock, armv6m::MatVec>), {117, 772, {8, 14, 38}}},
  {MIDGE_KERNEL(drivers::Softmax<int8_t, scalar::SoftmaxPasses>), {57, 1620, {0}}},
};

// The interpreter has not been measured for this target.

inline const uint32_t kRoutines[] = {
  60, 512, 772, 700, 152, 168, 636, 468, 380, 1208,
  804, 200, 176, 176, 144, 64, 600, 96, 384, 44,
  828, 512, 896, 1200, 476, 6668, 276, 716, 912, 72,
  1760, 456, 1152, 480, 2304, 3248, 104, 496, 552,
};

inline const host::CodeSizes kSizes = {
  "cortex-m0plus", 140, 11, kKernels, 0, {}, kRoutines};

}
// clang-format on
