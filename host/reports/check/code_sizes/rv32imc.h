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
#include "midge/kernels/targets/riscv/variants.h"
#include "midge/kernels/targets/scalar/variants.h"
#include "reports/check/code_sizes/code_sizes.h"

// clang-format off
namespace midge::measured::rv32imc {

inline const host::KernelSize kKernels[] = {
  {MIDGE_KERNEL(AutoScale), {126, 0, {0, 1}}},
  {MIDGE_KERNEL(AveragePool<float>), {87, 530, {0, 1, 2, 3, 4, 5}}},
  {MIDGE_KERNEL(AveragePool<int16_t>), {85, 1766, {0}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvFloat32>, FloatFinisher>), {150, 444, {0, 1, 2, 3, 6, 7, 8}}},
  {MIDGE_KERNEL(BatchMatMul<riscv::MatVec, MultiplierFinisher<int8_t, int32_t>>), {152, 760, {6, 9}}},
  {MIDGE_KERNEL(BatchMatMul<scalar::MatVec<ConvFloat32>, FloatFinisher>), {143, 596, {0, 1, 2, 3, 6, 7, 8, 10}}},
  {MIDGE_KERNEL(BinEnergies), {70, 0, {}}},
  {MIDGE_KERNEL(Binary<Add<float, -1>>), {133, 8, {0, 1, 2, 7, 11}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Add<float, 1>>), {121, 8, {0, 1, 2, 3, 7}}},
  {MIDGE_KERNEL(Binary<Add<float, 1>>), {262, 8, {0, 1, 2, 3, 7, 12}}},
  {MIDGE_KERNEL(Binary<Add<int32_t, 1>>), {32, 0, {}}},
  {MIDGE_KERNEL(Binary<Compare<float>>), {97, 0, {2, 7}}},
  {MIDGE_KERNEL(Binary<Compare<int32_t>>), {35, 0, {}}},
  {MIDGE_KERNEL(Binary<Divide<float>>), {251, 8, {0, 1, 2, 4, 7, 12}}},
  {MIDGE_KERNEL(Binary<Divide<int32_t>>), {60, 0, {}}},
  {MIDGE_KERNEL(Binary<Logical>), {27, 0, {}}},
  {MIDGE_KERNEL(Binary<Maximum<float>>), {76, 0, {7}}},
  {MIDGE_KERNEL(Binary<Maximum<int32_t>>), {38, 0, {}}},
  {MIDGE_KERNEL(Binary<Minimum<float>>), {76, 0, {2}}},
  {MIDGE_KERNEL(Binary<Minimum<int32_t>>), {38, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Multiply<float>>), {125, 8, {0, 1, 2, 7, 8}}},
  {MIDGE_KERNEL(Binary<Multiply<float>>), {267, 8, {0, 1, 2, 7, 8, 12}}},
  {MIDGE_KERNEL(Binary<Multiply<int32_t>>), {38, 0, {}}},
  {MIDGE_KERNEL(Binary<ParametricRelu>), {97, 0, {0, 1, 7, 8}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, -1>>), {116, 600, {12}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, 1>>), {112, 600, {12}}},
  {MIDGE_KERNEL(Binary<QuantizedParametricRelu<int8_t, int8_t>>), {103, 488, {12}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int8_t>>), {106, 566, {12}}},
  {MIDGE_KERNEL(Binary<SquaredDifference<float>>), {184, 0, {0, 1, 8, 11, 12}}},
  {MIDGE_KERNEL(ChannelLogs), {184, 260, {0, 1}}},
  {MIDGE_KERNEL(ChannelRoots), {392, 0, {0, 1}}},
  {MIDGE_KERNEL(ComplexMagnitude<float>), {66, 660, {0, 1, 2, 3, 4, 8, 11, 13, 14, 15}}},
  {MIDGE_KERNEL(ControlGain), {224, 0, {0, 1}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32 && steps <= 4, Copy), {30, 0, {16}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 8, Copy), {57, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32, Copy), {26, 0, {17}}},
  {MIDGE_KERNEL(Copy), {24, 0, {17}}},
  {MIDGE_KERNEL(CountDown), {26, 0, {}}},
  {MIDGE_KERNEL(DecodeDetections), {420, 2532, {0, 1, 2, 3, 4, 5, 7, 8, 11, 13, 17, 18, 19, 20, 21, 22}}},
  {MIDGE_KERNEL(DynamicSlice), {179, 1228, {6, 17, 23}}},
  {MIDGE_KERNEL(FixedSvdf<riscv::MatVec, int8_t>), {98, 640, {6, 9, 16}}},
  {MIDGE_KERNEL(Gather), {119, 0, {17}}},
  {MIDGE_KERNEL(GatherNd), {220, 44, {}}},
  {MIDGE_KERNEL(LogSoftmaxFloat), {176, 8, {0, 1, 3, 4, 5, 7, 8, 11, 13, 14, 18, 19, 20, 21, 24, 25}}},
  {MIDGE_KERNEL(Lookup16), {75, 0, {}}},
  {MIDGE_KERNEL(Lookup8), {46, 0, {}}},
  {MIDGE_KERNEL(Lstm<PlainFixedMath<ConvInt8>, riscv::MatVec>), {399, 1952, {6, 9, 17, 26}}},
  {MIDGE_KERNEL_IF(number(p.bank.in_channels) <= 32, MatVecConv<RowFilters<riscv::MatVec>, DirectTaps, HybridFinisher>), {196, 0, {0, 1, 2, 3, 5, 6, 7, 8, 9, 22, 27}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<riscv::MatVec>, DirectTaps, HybridFinisher>), {243, 0, {0, 1, 2, 3, 5, 6, 7, 8, 9, 27}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<riscv::MatVec>, TransposedTaps, MultiplierFinisher<int8_t, int32_t>>), {203, 786, {6, 9}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvInt16>>, TransposedTaps, MultiplierFinisher<int16_t, int64_t>>), {195, 1166, {6, 28}}},
  {MIDGE_KERNEL(MaxPool<float>), {93, 544, {2, 7}}},
  {MIDGE_KERNEL(MaxPool<int16_t>), {87, 430, {}}},
  {MIDGE_KERNEL(MirrorPad<4>), {268, 346, {6, 16, 17, 23, 29}}},
  {MIDGE_KERNEL(PadUpTo<4>), {122, 0, {6, 16, 17, 29}}},
  {MIDGE_KERNEL(QuantizeRows), {416, 7228, {0, 1, 2, 3, 4, 5, 7, 8, 18, 24}}},
  {MIDGE_KERNEL(RealFft<float>), {88, 3452, {0, 1, 2, 3, 8, 11}}},
  {MIDGE_KERNEL(RealFft<int16_t>), {32, 3590, {}}},
  {MIDGE_KERNEL(Reduce<Largest<float>>), {148, 8, {7, 17}}},
  {MIDGE_KERNEL(Reduce<Largest<int16_t>>), {114, 0, {17}}},
  {MIDGE_KERNEL(Reduce<Largest<int8_t>>), {68, 532, {6, 17}}},
  {MIDGE_KERNEL(Reduce<Mean<float>>), {138, 8, {0, 1, 3, 4}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int16_t>>), {127, 612, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int8_t>>), {82, 698, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<float>>), {248, 8, {2}}},
  {MIDGE_KERNEL(Reduce<Sum<float>>), {116, 0, {0, 1, 3, 17}}},
  {MIDGE_KERNEL(Reject<int16_t>), {36, 0, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int16_t>>), {61, 560, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int8_t>>), {69, 388, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FloatBlend<float>>), {66, 622, {0, 1, 3, 5, 7, 8, 11, 18}}},
  {MIDGE_KERNEL(ResizeNearest), {296, 8, {0, 1, 3, 5, 7, 8, 17, 18}}},
  {MIDGE_KERNEL(Select<uint32_t>), {161, 0, {12}}},
  {MIDGE_KERNEL(Softmax16), {46, 2818, {0, 1}}},
  {MIDGE_KERNEL(SoftmaxFloat), {169, 8, {0, 1, 2, 3, 4, 5, 7, 8, 11, 13, 18, 19, 20, 21}}},
  {MIDGE_KERNEL(SpliceRows), {58, 0, {17}}},
  {MIDGE_KERNEL(Store<uint32_t>), {20, 0, {}}},
  {MIDGE_KERNEL(Store<uint8_t>), {18, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<16>), {372, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 8, StridedCopy<1>), {65, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<1>), {67, 0, {17}}},
  {MIDGE_KERNEL(StridedCopy<3>), {145, 0, {}}},
  {MIDGE_KERNEL(SubtractNoise), {184, 0, {}}},
  {MIDGE_KERNEL(TopK<float, int32_t>), {420, 0, {2, 7}}},
  {MIDGE_KERNEL(TransposeMatrices<float>), {71, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<int8_t>), {64, 0, {}}},
  {MIDGE_KERNEL(TriangleFilters), {276, 0, {}}},
  {MIDGE_KERNEL(Unary<Absolute<float>>), {39, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<float>>>), {60, 0, {0, 1, 5}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<int32_t>>>), {36, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int32_t>>>), {8, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int8_t>>>), {30, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<uint32_t>, PlainFormat<int32_t>>>), {26, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.count) <= 8, Unary<Dequantize<int8_t>>), {73, 8, {0, 1, 5, 8}}},
  {MIDGE_KERNEL(Unary<Dequantize<int8_t>>), {71, 0, {0, 1, 5}}},
  {MIDGE_KERNEL(Unary<Elu>), {77, 0, {0, 1, 2, 3, 4, 5, 8, 11, 13, 18, 19, 30}}},
  {MIDGE_KERNEL(Unary<Gelu>), {112, 2056, {0, 1, 3, 4, 5, 7, 8, 11, 13, 18, 19, 20, 21}}},
  {MIDGE_KERNEL(Unary<HardSwish>), {140, 8, {0, 1, 2, 3, 4, 7, 8}}},
  {MIDGE_KERNEL(Unary<LeakyRelu>), {84, 8, {0, 1, 7, 8}}},
  {MIDGE_KERNEL(Unary<Logarithm>), {49, 0, {0, 1, 3, 4, 5, 8, 11, 13, 14, 24, 25}}},
  {MIDGE_KERNEL(Unary<Logistic16>), {187, 0, {26}}},
  {MIDGE_KERNEL(Unary<Logistic>), {85, 8, {0, 1, 3, 4, 5, 7, 8, 11, 13, 18, 19, 20, 21}}},
  {MIDGE_KERNEL(Unary<Negate<float>>), {38, 0, {}}},
  {MIDGE_KERNEL(Unary<Quantize<int8_t>>), {202, 76, {0, 1, 2, 3, 4, 7, 18}}},
  {MIDGE_KERNEL(Unary<QuantizedFunction<int16_t, Absolute<int32_t>>>), {72, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedLeakyRelu<int16_t>>), {68, 340, {}}},
  {MIDGE_KERNEL(Unary<QuantizedReciprocalSquareRoot<int16_t>>), {614, 0, {}}},
  {MIDGE_KERNEL(Unary<ReciprocalSquareRoot>), {68, 8, {0, 1, 3, 4, 13, 14, 15}}},
  {MIDGE_KERNEL(Unary<Relu>), {104, 8, {2, 7}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int16_t>>), {85, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int8_t>>), {120, 0, {}}},
  {MIDGE_KERNEL(Unary<RescaleToInt32<int16_t>>), {202, 0, {}}},
  {MIDGE_KERNEL(Unary<Square>), {56, 0, {0, 1, 8}}},
  {MIDGE_KERNEL(Unary<SquareRoot>), {49, 0, {0, 1, 3, 4, 13, 14, 15}}},
  {MIDGE_KERNEL(Unary<Tanh16>), {128, 0, {26}}},
  {MIDGE_KERNEL(Unary<Tanh>), {48, 308, {0, 1, 2, 3, 4, 5, 8, 11, 13, 18, 19, 21, 30}}},
  {MIDGE_KERNEL(WindowFrames), {68, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, riscv::Conv<ConvInt8>), {164, 0, {31}}},
  {MIDGE_KERNEL(riscv::Conv<ConvInt8>), {178, 1266, {6, 31, 32}}},
  {MIDGE_KERNEL(riscv::Conv<ConvUint8>), {182, 5816, {6, 32}}},
  {MIDGE_KERNEL(riscv::Depthwise), {130, 1944, {33}}},
  {MIDGE_KERNEL(riscv::Depthwise3x3), {132, 2002, {}}},
  {MIDGE_KERNEL(scalar::Add<-1>), {109, 1448, {12}}},
  {MIDGE_KERNEL(scalar::Add<1>), {106, 1444, {12}}},
  {MIDGE_KERNEL(drivers::AveragePool<scalar::WindowReducer>), {86, 816, {34}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvFloat32>), {157, 0, {0, 1, 2, 3, 7, 8, 35}}},
  {MIDGE_KERNEL(scalar::Conv<ConvFloat32>), {174, 1210, {0, 1, 2, 3, 5, 7, 8, 32, 35}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvInt16>), {165, 0, {36}}},
  {MIDGE_KERNEL(scalar::Conv<ConvInt16>), {179, 1206, {32, 36}}},
  {MIDGE_KERNEL(drivers::Dense<ConvFloat32, scalar::MatVec<ConvFloat32>>), {153, 304, {0, 1, 2, 3, 7, 8, 10, 37}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt16, scalar::MatVec<ConvInt16>>), {161, 340, {28, 38}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt8, riscv::MatVec>), {164, 262, {9, 33}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvFloat32, scalar::LineAdder<ConvFloat32, 4>>), {124, 1910, {0, 1, 2, 3, 7, 8, 37}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt16, scalar::LineAdder<ConvInt16, 4>>), {129, 1950, {38}}},
  {MIDGE_KERNEL(drivers::MaxPool<scalar::WindowReducer>), {89, 1092, {}}},
  {MIDGE_KERNEL(drivers::Mean<scalar::WindowReducer>), {111, 0, {34}}},
  {MIDGE_KERNEL(scalar::Multiply), {97, 300, {12}}},
  {MIDGE_KERNEL(drivers::PackedDense<scalar::DenseBlock<16>, riscv::MatVec>), {112, 1038, {9, 17, 33}}},
  {MIDGE_KERNEL(drivers::Softmax<int8_t, scalar::SoftmaxPasses>), {50, 1072, {0, 1}}},
};

// The interpreter has not been measured for this target.

inline const uint32_t kRoutines[] = {
  256, 76, 220, 1136, 880, 276, 28, 220, 820, 1666,
  1310, 1212, 172, 188, 140, 280, 60, 36, 112, 44,
  752, 44, 44, 404, 400, 1096, 512, 882, 1068, 482,
  1108, 4300, 1098, 272, 404, 2348, 2940, 110, 464,
};

inline const host::CodeSizes kSizes = {
  "rv32imc", 116, 41, kKernels, 0, {}, kRoutines};

}
// clang-format on
