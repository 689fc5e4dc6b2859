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
#include "midge/kernels/targets/arm_dsp/variants.h"
#include "midge/kernels/targets/helium/variants.h"
#include "midge/kernels/targets/scalar/variants.h"
#include "reports/check/code_sizes/code_sizes.h"

// clang-format off
namespace midge::measured::cortex_m55 {

inline const host::KernelSize kKernels[] = {
  {MIDGE_KERNEL(AutoScale), {103, 0, {}}},
  {MIDGE_KERNEL(AveragePool<float>), {91, 456, {}}},
  {MIDGE_KERNEL(AveragePool<int16_t>), {91, 1424, {}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvFloat32>, FloatFinisher>), {160, 384, {0}}},
  {MIDGE_KERNEL(BatchMatMul<helium::MatVec<ConvFloat32>, FloatFinisher>), {175, 548, {0, 1}}},
  {MIDGE_KERNEL(BatchMatMul<helium::MatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {182, 724, {0, 2}}},
  {MIDGE_KERNEL(BinEnergies), {63, 0, {}}},
  {MIDGE_KERNEL(Binary<Add<float, -1>>), {91, 0, {}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Add<float, 1>>), {103, 0, {}}},
  {MIDGE_KERNEL(Binary<Add<float, 1>>), {80, 324, {0, 3}}},
  {MIDGE_KERNEL_IF(number(p.shape.repeats[1]) <= 0, Binary<Add<int32_t, 1>>), {83, 324, {0, 3}}},
  {MIDGE_KERNEL(Binary<Add<int32_t, 1>>), {56, 0, {}}},
  {MIDGE_KERNEL(Binary<Compare<float>>), {79, 352, {0, 3}}},
  {MIDGE_KERNEL(Binary<Compare<int32_t>>), {77, 352, {0, 3}}},
  {MIDGE_KERNEL(Binary<Divide<float>>), {208, 0, {0, 3}}},
  {MIDGE_KERNEL(Binary<Divide<int32_t>>), {51, 0, {}}},
  {MIDGE_KERNEL(Binary<Logical>), {28, 0, {}}},
  {MIDGE_KERNEL(Binary<Maximum<float>>), {76, 276, {0, 3}}},
  {MIDGE_KERNEL(Binary<Maximum<int32_t>>), {71, 280, {0, 3}}},
  {MIDGE_KERNEL(Binary<Minimum<float>>), {74, 276, {0, 3}}},
  {MIDGE_KERNEL(Binary<Minimum<int32_t>>), {71, 280, {0, 3}}},
  {MIDGE_KERNEL_IF(steps <= 1 && number(p.shape.rank) <= 1, Binary<Multiply<float>>), {95, 0, {}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Multiply<float>>), {213, 0, {0, 3}}},
  {MIDGE_KERNEL(Binary<Multiply<float>>), {81, 324, {0, 3}}},
  {MIDGE_KERNEL(Binary<Multiply<int32_t>>), {43, 0, {}}},
  {MIDGE_KERNEL(Binary<ParametricRelu>), {75, 268, {0, 3}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, -1>>), {180, 1428, {}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, 1>>), {157, 1428, {}}},
  {MIDGE_KERNEL(Binary<QuantizedParametricRelu<int8_t, int8_t>>), {147, 1092, {}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int8_t>>), {200, 1300, {0, 3}}},
  {MIDGE_KERNEL(Binary<SquaredDifference<float>>), {80, 284, {0, 3}}},
  {MIDGE_KERNEL(ChannelLogs), {131, 260, {}}},
  {MIDGE_KERNEL(ChannelRoots), {279, 0, {}}},
  {MIDGE_KERNEL(ComplexMagnitude<float>), {46, 421, {}}},
  {MIDGE_KERNEL(ControlGain), {139, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32 && steps <= 4, Copy), {28, 0, {4}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32, Copy), {32, 0, {}}},
  {MIDGE_KERNEL(Copy), {27, 0, {}}},
  {MIDGE_KERNEL(CountDown), {29, 0, {}}},
  {MIDGE_KERNEL(DecodeDetections), {392, 2192, {5, 6}}},
  {MIDGE_KERNEL(DynamicSlice), {179, 1028, {0, 7, 8}}},
  {MIDGE_KERNEL(FixedSvdf<helium::MatVec<ConvInt8>, int8_t>), {107, 556, {0, 2, 4}}},
  {MIDGE_KERNEL_IF(number(p.count) <= 1, Gather), {68, 0, {}}},
  {MIDGE_KERNEL(Gather), {73, 0, {7}}},
  {MIDGE_KERNEL(GatherNd), {132, 0, {}}},
  {MIDGE_KERNEL(LogSoftmaxFloat), {164, 0, {5, 6, 9}}},
  {MIDGE_KERNEL(Lookup16), {72, 0, {}}},
  {MIDGE_KERNEL(Lookup8), {47, 0, {}}},
  {MIDGE_KERNEL(Lstm<PlainFixedMath<ConvInt8>, helium::MatVec<ConvInt8>>), {421, 1668, {0, 2, 7, 10}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<helium::MatVec<ConvInt16>>, TransposedTaps, MultiplierFinisher<int16_t, int64_t>>), {231, 972, {0, 11}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<helium::MatVec<ConvInt8>>, DirectTaps, HybridFinisher>), {239, 868, {0, 2}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<helium::MatVec<ConvInt8>>, TransposedTaps, MultiplierFinisher<int8_t, int32_t>>), {231, 756, {0, 2}}},
  {MIDGE_KERNEL(MaxPool<float>), {95, 408, {}}},
  {MIDGE_KERNEL(MaxPool<int16_t>), {93, 432, {}}},
  {MIDGE_KERNEL(MirrorPad<4>), {252, 428, {0, 4, 7, 8, 12}}},
  {MIDGE_KERNEL(PadUpTo<4>), {120, 0, {0, 4, 7, 12}}},
  {MIDGE_KERNEL(QuantizeRows), {320, 0, {}}},
  {MIDGE_KERNEL(RealFft<float>), {62, 2348, {0}}},
  {MIDGE_KERNEL(RealFft<int16_t>), {43, 3088, {0}}},
  {MIDGE_KERNEL(Reduce<Largest<float>>), {132, 0, {7}}},
  {MIDGE_KERNEL(Reduce<Largest<int16_t>>), {148, 0, {}}},
  {MIDGE_KERNEL(Reduce<Largest<int8_t>>), {76, 564, {0, 7}}},
  {MIDGE_KERNEL(Reduce<Mean<float>>), {110, 0, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int16_t>>), {119, 624, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int8_t>>), {197, 524, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<float>>), {200, 0, {}}},
  {MIDGE_KERNEL(Reduce<Sum<float>>), {95, 0, {}}},
  {MIDGE_KERNEL(Reject<int16_t>), {33, 0, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int16_t>>), {71, 512, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int8_t>>), {67, 404, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FloatBlend<float>>), {68, 492, {}}},
  {MIDGE_KERNEL(ResizeNearest), {244, 0, {}}},
  {MIDGE_KERNEL(Select<uint32_t>), {144, 0, {0, 3}}},
  {MIDGE_KERNEL(Softmax16), {48, 2716, {}}},
  {MIDGE_KERNEL(SoftmaxFloat), {152, 0, {5, 6}}},
  {MIDGE_KERNEL(SpliceRows), {76, 0, {}}},
  {MIDGE_KERNEL(Store<uint32_t>), {19, 0, {}}},
  {MIDGE_KERNEL(Store<uint8_t>), {18, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<16>), {344, 0, {0}}},
  {MIDGE_KERNEL_IF(steps <= 2, StridedCopy<1>), {52, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 16, StridedCopy<1>), {53, 164, {7}}},
  {MIDGE_KERNEL(StridedCopy<1>), {66, 0, {7}}},
  {MIDGE_KERNEL_IF(steps <= 1, StridedCopy<3>), {180, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<3>), {75, 296, {7}}},
  {MIDGE_KERNEL(SubtractNoise), {171, 0, {}}},
  {MIDGE_KERNEL(TopK<float, int32_t>), {360, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<float>), {66, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<int8_t>), {64, 0, {}}},
  {MIDGE_KERNEL(TriangleFilters), {247, 0, {}}},
  {MIDGE_KERNEL(Unary<Absolute<float>>), {41, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<float>>>), {47, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<int32_t>>>), {39, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int32_t>>>), {7, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int8_t>>>), {39, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<uint32_t>, PlainFormat<int32_t>>>), {35, 0, {}}},
  {MIDGE_KERNEL(Unary<Dequantize<int8_t>>), {59, 0, {}}},
  {MIDGE_KERNEL(Unary<Elu>), {55, 0, {5, 13}}},
  {MIDGE_KERNEL(Unary<Gelu>), {66, 1968, {5, 6}}},
  {MIDGE_KERNEL(Unary<HardSwish>), {96, 0, {}}},
  {MIDGE_KERNEL(Unary<LeakyRelu>), {47, 0, {}}},
  {MIDGE_KERNEL(Unary<Logarithm>), {36, 0, {5, 9}}},
  {MIDGE_KERNEL(Unary<Logistic16>), {155, 0, {10}}},
  {MIDGE_KERNEL(Unary<Logistic>), {59, 0, {5, 6}}},
  {MIDGE_KERNEL(Unary<Negate<float>>), {44, 0, {}}},
  {MIDGE_KERNEL(Unary<Quantize<int8_t>>), {155, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedFunction<int16_t, Absolute<int32_t>>>), {65, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedLeakyRelu<int16_t>>), {72, 396, {}}},
  {MIDGE_KERNEL(Unary<QuantizedReciprocalSquareRoot<int16_t>>), {485, 0, {}}},
  {MIDGE_KERNEL(Unary<ReciprocalSquareRoot>), {76, 9, {14}}},
  {MIDGE_KERNEL(Unary<Relu>), {72, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int16_t>>), {77, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int8_t>>), {100, 0, {}}},
  {MIDGE_KERNEL(Unary<RescaleToInt32<int16_t>>), {92, 0, {}}},
  {MIDGE_KERNEL(Unary<Square>), {44, 0, {}}},
  {MIDGE_KERNEL(Unary<SquareRoot>), {60, 9, {14}}},
  {MIDGE_KERNEL(Unary<Tanh16>), {96, 0, {10}}},
  {MIDGE_KERNEL(Unary<Tanh>), {35, 200, {5, 13}}},
  {MIDGE_KERNEL(WindowFrames), {71, 0, {}}},
  {MIDGE_KERNEL(arm_dsp::SummedConv<ConvUint8>), {144, 6704, {0}}},
  {MIDGE_KERNEL(helium::Add<-1>), {111, 388, {0, 3, 15}}},
  {MIDGE_KERNEL(helium::Add<1>), {111, 236, {0, 3, 15}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, helium::Conv), {158, 0, {16}}},
  {MIDGE_KERNEL(helium::Conv), {169, 0, {16, 17, 18, 19}}},
  {MIDGE_KERNEL(helium::Dense), {142, 284, {}}},
  {MIDGE_KERNEL(helium::Depthwise), {131, 1656, {17, 20}}},
  {MIDGE_KERNEL(helium::Multiply), {97, 208, {0, 3}}},
  {MIDGE_KERNEL(helium::PackedDepthwise), {167, 536, {17, 20}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, helium::ShallowConv), {157, 0, {21}}},
  {MIDGE_KERNEL(helium::ShallowConv), {169, 0, {17, 18, 19, 21}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, helium::WideConv<ConvFloat32>), {153, 0, {1, 22, 23}}},
  {MIDGE_KERNEL(helium::WideConv<ConvFloat32>), {163, 1248, {1, 17, 19, 22, 23}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, helium::WideConv<ConvInt16>), {156, 0, {11, 24, 25}}},
  {MIDGE_KERNEL(helium::WideConv<ConvInt16>), {169, 1248, {11, 17, 19, 24, 25}}},
  {MIDGE_KERNEL(drivers::AveragePool<helium::WindowReducer>), {94, 796, {26}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvFloat32, helium::LineAdder<ConvFloat32>>), {133, 1564, {23}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt16, helium::LineAdder<ConvInt16>>), {139, 1660, {25}}},
  {MIDGE_KERNEL(drivers::MaxPool<helium::WindowReducer>), {94, 840, {}}},
  {MIDGE_KERNEL(drivers::Mean<helium::WindowReducer>), {113, 0, {26}}},
  {MIDGE_KERNEL(scalar::Multiply), {101, 312, {0, 3}}},
  {MIDGE_KERNEL(drivers::RowConv<ConvInt8, helium::MatVec<ConvInt8>, helium::Mover>), {156, 608, {2}}},
  {MIDGE_KERNEL(drivers::Softmax<int8_t, helium::SoftmaxPasses>), {55, 1096, {}}},
};

// The interpreter has not been measured for this target.

inline const uint32_t kRoutines[] = {
  168, 256, 184, 172, 256, 152, 560, 236, 348, 504,
  512, 324, 492, 628, 80, 140, 1500, 24, 1228, 160,
  900, 628, 1000, 92, 1072, 372, 152,
};

inline const host::CodeSizes kSizes = {
  "cortex-m55", 128, 26, kKernels, 0, {}, kRoutines};

}
// clang-format on
