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
#include "midge/kernels/movement/space_batch.h"
#include "midge/kernels/movement/strided_copy.h"
#include "midge/kernels/recurrent/recurrent.h"
#include "midge/kernels/recurrent/recurrent_fixed.h"
#include "midge/kernels/recurrent/svdf.h"
#include "midge/kernels/reduce/cumulative_sum.h"
#include "midge/kernels/reduce/normalize.h"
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
  {MIDGE_KERNEL(AveragePool<float>), {95, 456, {}}},
  {MIDGE_KERNEL(AveragePool<int16_t>), {95, 1424, {}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvFloat32>, FloatFinisher>), {171, 384, {0}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {380, 0, {0}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvTypes<int16_t, int16_t, int64_t>>, MultiplierFinisher<int16_t, int64_t>>), {408, 0, {0}}},
  {MIDGE_KERNEL(BatchMatMul<MatVec<ConvTypes<int16_t, int16_t, int64_t>>, MultiplierFinisher<int16_t, int64_t>>), {440, 0, {0}}},
  {MIDGE_KERNEL(BatchMatMul<helium::MatVec<ConvFloat32>, FloatFinisher>), {175, 548, {0, 1}}},
  {MIDGE_KERNEL_IF(steps <= 1, BatchMatMul<helium::MatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {272, 0, {0, 2}}},
  {MIDGE_KERNEL(BatchMatMul<helium::MatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {182, 724, {0, 2}}},
  {MIDGE_KERNEL(BatchToSpace), {270, 0, {}}},
  {MIDGE_KERNEL(BinEnergies), {63, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Add<float, -1>>), {91, 0, {}}},
  {MIDGE_KERNEL(Binary<Add<float, -1>>), {216, 0, {0, 3}}},
  {MIDGE_KERNEL_IF(steps <= 1 && number(p.shape.sizes[1]) <= 0, Binary<Add<float, 1>>), {92, 0, {}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Add<float, 1>>), {213, 0, {0, 3}}},
  {MIDGE_KERNEL(Binary<Add<float, 1>>), {80, 324, {0, 3}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Add<int32_t, 1>>), {44, 0, {}}},
  {MIDGE_KERNEL(Binary<Add<int32_t, 1>>), {82, 324, {0, 3}}},
  {MIDGE_KERNEL(Binary<Atan2>), {73, 1060, {0, 3}}},
  {MIDGE_KERNEL(Binary<Compare<float>>), {75, 352, {0, 3}}},
  {MIDGE_KERNEL(Binary<Compare<int32_t>>), {76, 352, {0, 3}}},
  {MIDGE_KERNEL(Binary<Divide<float>>), {208, 0, {0, 3}}},
  {MIDGE_KERNEL(Binary<Divide<int32_t>>), {51, 0, {}}},
  {MIDGE_KERNEL(Binary<FloorDivide<float>>), {73, 324, {0, 3}}},
  {MIDGE_KERNEL(Binary<FloorModulo<float>>), {72, 896, {0, 3}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Logical>), {28, 0, {}}},
  {MIDGE_KERNEL(Binary<Logical>), {73, 348, {0, 3}}},
  {MIDGE_KERNEL(Binary<Maximum<float>>), {79, 276, {0, 3}}},
  {MIDGE_KERNEL(Binary<Maximum<int16_t>>), {74, 284, {0, 3}}},
  {MIDGE_KERNEL(Binary<Maximum<int32_t>>), {71, 280, {0, 3}}},
  {MIDGE_KERNEL(Binary<Maximum<int8_t>>), {80, 260, {0, 3}}},
  {MIDGE_KERNEL(Binary<Minimum<float>>), {79, 276, {0, 3}}},
  {MIDGE_KERNEL(Binary<Minimum<int16_t>>), {76, 284, {0, 3}}},
  {MIDGE_KERNEL(Binary<Minimum<int32_t>>), {71, 280, {0, 3}}},
  {MIDGE_KERNEL(Binary<Minimum<int8_t>>), {80, 260, {0, 3}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1 && steps <= 1, Binary<Multiply<float>>), {93, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Multiply<float>>), {81, 0, {0, 3, 4}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Multiply<float>>), {215, 0, {0, 3}}},
  {MIDGE_KERNEL(Binary<Multiply<float>>), {82, 0, {0, 3, 4}}},
  {MIDGE_KERNEL(Binary<Multiply<int32_t>>), {43, 0, {}}},
  {MIDGE_KERNEL(Binary<ParametricRelu>), {75, 268, {0, 3}}},
  {MIDGE_KERNEL(Binary<Power<float>>), {73, 1356, {0, 3, 5, 6}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[0]) <= 8, Binary<QuantizedAdd<int16_t, -1>>), {208, 0, {0, 3, 7}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, -1>>), {156, 0, {7}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[0]) <= 4, Binary<QuantizedAdd<int16_t, 1>>), {208, 0, {0, 3, 8}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, 1>>), {157, 0, {8}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<QuantizedCompare<int8_t>>), {142, 0, {9}}},
  {MIDGE_KERNEL(Binary<QuantizedCompare<int8_t>>), {187, 0, {0, 3, 9}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[0]) <= 4, Binary<QuantizedMultiply<int16_t>>), {196, 0, {0, 3, 10}}},
  {MIDGE_KERNEL(Binary<QuantizedMultiply<int16_t>>), {144, 0, {10}}},
  {MIDGE_KERNEL(Binary<QuantizedParametricRelu<int8_t, int8_t>>), {147, 1092, {}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int16_t>>), {212, 1344, {0, 3}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int8_t>>), {200, 1300, {0, 3}}},
  {MIDGE_KERNEL(Binary<SquaredDifference<float>>), {80, 284, {0, 3}}},
  {MIDGE_KERNEL(ChannelLogs), {131, 260, {}}},
  {MIDGE_KERNEL(ChannelRoots), {279, 0, {}}},
  {MIDGE_KERNEL(ComplexMagnitude<float>), {46, 432, {}}},
  {MIDGE_KERNEL(ControlGain), {139, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 8, Copy), {28, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32 && steps <= 4, Copy), {28, 0, {11}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32, Copy), {41, 0, {}}},
  {MIDGE_KERNEL(Copy), {18, 0, {12}}},
  {MIDGE_KERNEL(CountDown), {30, 0, {}}},
  {MIDGE_KERNEL(CumulativeSum<Sum<float>>), {86, 0, {}}},
  {MIDGE_KERNEL(DecodeDetections), {392, 2192, {5, 6, 13}}},
  {MIDGE_KERNEL(DynamicSlice), {179, 1028, {0, 12, 14}}},
  {MIDGE_KERNEL(FixedSvdf<helium::MatVec<ConvInt8>, int8_t>), {107, 556, {0, 2, 11}}},
  {MIDGE_KERNEL_IF(number(p.slice_bytes) <= 64, Gather), {94, 0, {}}},
  {MIDGE_KERNEL(Gather), {58, 0, {12}}},
  {MIDGE_KERNEL(GatherNd), {150, 0, {}}},
  {MIDGE_KERNEL(L2Normalize8<int8_t>), {44, 644, {}}},
  {MIDGE_KERNEL(L2NormalizeFloat), {172, 20, {15}}},
  {MIDGE_KERNEL(LogSoftmax8<int8_t>), {52, 1676, {}}},
  {MIDGE_KERNEL(LogSoftmaxFloat), {164, 0, {5, 6, 13, 16}}},
  {MIDGE_KERNEL(Lookup16), {75, 0, {}}},
  {MIDGE_KERNEL(Lookup8), {48, 0, {}}},
  {MIDGE_KERNEL(Lstm<PlainFixedMath<ConvInt8>, helium::MatVec<ConvInt8>>), {421, 1668, {0, 2, 12, 17}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<helium::MatVec<ConvInt16>>, TransposedTaps, MultiplierFinisher<int16_t, int64_t>>), {231, 972, {0, 18}}},
  {MIDGE_KERNEL_IF(number(p.bank.out_channels) <= 16, MatVecConv<RowFilters<helium::MatVec<ConvInt8>>, DirectTaps, HybridFinisher>), {206, 0, {0, 2, 19}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<helium::MatVec<ConvInt8>>, DirectTaps, HybridFinisher>), {245, 0, {0, 2, 19}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<helium::MatVec<ConvInt8>>, TransposedTaps, MultiplierFinisher<int8_t, int32_t>>), {231, 756, {0, 2}}},
  {MIDGE_KERNEL(MaxPool<float>), {95, 408, {}}},
  {MIDGE_KERNEL(MaxPool<int16_t>), {95, 432, {}}},
  {MIDGE_KERNEL(MirrorPad<4>), {253, 428, {0, 11, 12, 14, 20}}},
  {MIDGE_KERNEL(OneHot), {158, 0, {0, 12}}},
  {MIDGE_KERNEL(PadUpTo<4>), {120, 0, {0, 11, 12, 20}}},
  {MIDGE_KERNEL_IF(steps <= 1 && number(p.asymmetric) <= 0, QuantizeRows), {251, 0, {}}},
  {MIDGE_KERNEL_IF(steps <= 1, QuantizeRows), {423, 0, {}}},
  {MIDGE_KERNEL(QuantizeRows), {43, 520, {}}},
  {MIDGE_KERNEL(RealFft<float>), {62, 2348, {0}}},
  {MIDGE_KERNEL(RealFft<int16_t>), {43, 3088, {0}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int32_t>>), {173, 488, {0}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int64_t>>), {176, 488, {0}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int32_t>>), {172, 460, {0}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int64_t>>), {172, 468, {0}}},
  {MIDGE_KERNEL(Reduce<Largest<float>>), {132, 0, {12}}},
  {MIDGE_KERNEL(Reduce<Largest<int16_t>>), {148, 0, {}}},
  {MIDGE_KERNEL(Reduce<Largest<int8_t>>), {76, 564, {0, 12}}},
  {MIDGE_KERNEL_IF(steps <= 1 && number(p.shape.sizes[0]) <= 4, Reduce<Mean<float>>), {112, 0, {}}},
  {MIDGE_KERNEL_IF(steps <= 1, Reduce<Mean<float>>), {99, 0, {0}}},
  {MIDGE_KERNEL(Reduce<Mean<float>>), {68, 544, {0}}},
  {MIDGE_KERNEL(Reduce<Product<float>>), {200, 0, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedProduct<int16_t>>), {188, 912, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedProduct<int8_t>>), {196, 936, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int16_t>>), {106, 624, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int8_t>>), {197, 524, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<float>>), {200, 0, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<int16_t>>), {200, 0, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<int8_t>>), {76, 564, {0, 12}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 2 && number(p.shape.sizes[0]) <= 1, Reduce<Sum<float>>), {52, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 2, Reduce<Sum<float>>), {128, 0, {}}},
  {MIDGE_KERNEL(Reduce<Sum<float>>), {248, 0, {}}},
  {MIDGE_KERNEL(Reduce<Truth<Largest<uint8_t>>>), {154, 0, {}}},
  {MIDGE_KERNEL(Reduce<Truth<Smallest<uint8_t>>>), {170, 0, {}}},
  {MIDGE_KERNEL(Reject<int16_t>), {33, 0, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int16_t>>), {68, 512, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int8_t>>), {68, 404, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FloatBlend<float>>), {68, 492, {}}},
  {MIDGE_KERNEL_IF(number(p.channels) <= 4, ResizeNearest), {244, 0, {}}},
  {MIDGE_KERNEL(ResizeNearest), {238, 0, {12}}},
  {MIDGE_KERNEL_IF(number(p.sizes[0]) <= 4, Select<uint32_t>), {164, 0, {0, 3}}},
  {MIDGE_KERNEL(Select<uint32_t>), {48, 0, {}}},
  {MIDGE_KERNEL(Select<uint8_t>), {156, 0, {0, 3}}},
  {MIDGE_KERNEL(Softmax16), {48, 2716, {}}},
  {MIDGE_KERNEL(SoftmaxFloat), {162, 0, {5, 6, 13}}},
  {MIDGE_KERNEL(SpaceToBatch), {302, 0, {0}}},
  {MIDGE_KERNEL(SpliceRows), {76, 0, {}}},
  {MIDGE_KERNEL(Store<uint32_t>), {19, 0, {}}},
  {MIDGE_KERNEL(Store<uint8_t>), {18, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<16>), {344, 0, {0}}},
  {MIDGE_KERNEL_IF(steps <= 2 && number(p.run_bytes) <= 64, StridedCopy<1>), {69, 0, {}}},
  {MIDGE_KERNEL_IF(steps <= 2, StridedCopy<1>), {41, 0, {12}}},
  {MIDGE_KERNEL_IF(steps <= 4, StridedCopy<1>), {52, 164, {12}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 32, StridedCopy<1>), {80, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<1>), {51, 0, {12}}},
  {MIDGE_KERNEL_IF(steps <= 2, StridedCopy<3>), {178, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<3>), {75, 296, {12}}},
  {MIDGE_KERNEL(SubtractNoise), {171, 0, {}}},
  {MIDGE_KERNEL(TopK<float, int32_t>), {360, 0, {}}},
  {MIDGE_KERNEL(TopK<int8_t, int32_t>), {304, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<float>), {66, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<int8_t>), {64, 0, {}}},
  {MIDGE_KERNEL(TriangleFilters), {247, 0, {}}},
  {MIDGE_KERNEL(Unary<Absolute<float>>), {42, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<float>, PlainFormat<int32_t>>>), {93, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<float>>>), {47, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<int32_t>>>), {39, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int32_t>>>), {7, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int8_t>>>), {39, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<uint32_t>, PlainFormat<int32_t>>>), {35, 0, {}}},
  {MIDGE_KERNEL(Unary<Ceiling>), {42, 0, {}}},
  {MIDGE_KERNEL(Unary<Cosine>), {40, 468, {5, 21}}},
  {MIDGE_KERNEL(Unary<Dequantize<int8_t>>), {61, 0, {}}},
  {MIDGE_KERNEL(Unary<Elu>), {59, 0, {5, 22}}},
  {MIDGE_KERNEL(Unary<Exponential>), {40, 0, {5, 6, 13}}},
  {MIDGE_KERNEL(Unary<Floor>), {42, 0, {}}},
  {MIDGE_KERNEL(Unary<Gelu>), {71, 1968, {5, 6, 13}}},
  {MIDGE_KERNEL(Unary<HardSwish>), {96, 0, {}}},
  {MIDGE_KERNEL(Unary<LeakyRelu>), {52, 0, {}}},
  {MIDGE_KERNEL(Unary<Logarithm>), {36, 0, {5, 16}}},
  {MIDGE_KERNEL(Unary<LogicalNot>), {95, 0, {}}},
  {MIDGE_KERNEL(Unary<Logistic16>), {141, 0, {17}}},
  {MIDGE_KERNEL(Unary<Logistic>), {62, 0, {5, 6, 13}}},
  {MIDGE_KERNEL(Unary<Negate<float>>), {44, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.op.zero) <= -1, Unary<Quantize<int8_t>>), {154, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.op.zero) <= 0, Unary<Quantize<int8_t>>), {219, 0, {}}},
  {MIDGE_KERNEL(Unary<Quantize<int8_t>>), {156, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedFunction<int16_t, Absolute<int32_t>>>), {70, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedLeakyRelu<int16_t>>), {72, 396, {}}},
  {MIDGE_KERNEL(Unary<QuantizedReciprocalSquareRoot<int16_t>>), {485, 0, {}}},
  {MIDGE_KERNEL(Unary<ReciprocalSquareRoot>), {76, 20, {15}}},
  {MIDGE_KERNEL(Unary<Relu>), {74, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int16_t>>), {77, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int8_t>>), {100, 0, {}}},
  {MIDGE_KERNEL(Unary<RescaleToInt32<int16_t>>), {92, 0, {}}},
  {MIDGE_KERNEL(Unary<RoundToEven>), {42, 0, {}}},
  {MIDGE_KERNEL(Unary<Sign<float>>), {68, 0, {}}},
  {MIDGE_KERNEL(Unary<Sine>), {38, 492, {5, 21}}},
  {MIDGE_KERNEL(Unary<Square>), {44, 0, {}}},
  {MIDGE_KERNEL(Unary<SquareRoot>), {60, 20, {15}}},
  {MIDGE_KERNEL(Unary<Tanh16>), {96, 0, {17}}},
  {MIDGE_KERNEL(Unary<Tanh>), {37, 200, {5, 22}}},
  {MIDGE_KERNEL(WindowFrames), {71, 0, {}}},
  {MIDGE_KERNEL(arm_dsp::SummedConv<ConvUint8>), {144, 6704, {0}}},
  {MIDGE_KERNEL(helium::Add<-1>), {111, 388, {0, 3, 23}}},
  {MIDGE_KERNEL(helium::Add<1>), {111, 236, {0, 3, 23}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1 && number(p.window.y.stride) <= 1, helium::Conv), {157, 0, {24}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, helium::Conv), {167, 0, {24, 25, 26, 27}}},
  {MIDGE_KERNEL(helium::Conv), {169, 0, {24, 25, 26, 27}}},
  {MIDGE_KERNEL(helium::Dense), {143, 284, {}}},
  {MIDGE_KERNEL(helium::Depthwise), {131, 1656, {25, 28}}},
  {MIDGE_KERNEL(helium::Multiply), {97, 208, {0, 3}}},
  {MIDGE_KERNEL(helium::PackedDepthwise), {167, 536, {25, 28}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1 && number(p.window.y.stride) <= 1, helium::ShallowConv), {157, 0, {29}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, helium::ShallowConv), {167, 0, {25, 26, 27, 29}}},
  {MIDGE_KERNEL(helium::ShallowConv), {169, 0, {25, 26, 27, 29}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, helium::WideConv<ConvFloat32>), {153, 0, {1, 30, 31}}},
  {MIDGE_KERNEL(helium::WideConv<ConvFloat32>), {163, 1248, {1, 25, 27, 30, 31}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, helium::WideConv<ConvInt16>), {156, 0, {18, 32, 33}}},
  {MIDGE_KERNEL(helium::WideConv<ConvInt16>), {169, 1248, {18, 25, 27, 32, 33}}},
  {MIDGE_KERNEL(scalar::Add<-1>), {120, 1204, {0, 3}}},
  {MIDGE_KERNEL(scalar::Add<1>), {117, 1196, {0, 3}}},
  {MIDGE_KERNEL(drivers::AveragePool<helium::WindowReducer>), {95, 796, {34}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvFloat32, helium::LineAdder<ConvFloat32>>), {133, 1564, {31}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt16, helium::LineAdder<ConvInt16>>), {139, 1660, {33}}},
  {MIDGE_KERNEL(drivers::MaxPool<helium::WindowReducer>), {95, 840, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 1, drivers::Mean<helium::WindowReducer>), {115, 0, {34}}},
  {MIDGE_KERNEL(drivers::Mean<helium::WindowReducer>), {148, 0, {34}}},
  {MIDGE_KERNEL(scalar::Multiply), {100, 312, {0, 3}}},
  {MIDGE_KERNEL(drivers::RowConv<ConvInt8, helium::MatVec<ConvInt8>, helium::Mover>), {158, 608, {2}}},
  {MIDGE_KERNEL(drivers::Softmax<int8_t, helium::SoftmaxPasses>), {55, 1096, {}}},
};

// The interpreter has not been measured for this target.

inline const uint32_t kRoutines[] = {
  168, 256, 184, 172, 324, 156, 328, 1428, 1428, 960,
  792, 256, 236, 232, 348, 80, 504, 512, 324, 868,
  492, 1216, 628, 140, 1500, 24, 1228, 160, 900, 628,
  1000, 92, 1072, 372, 152,
};

inline const host::CodeSizes kSizes = {
  "cortex-m55", 128, 5, kKernels, 0, {}, kRoutines};

}
// clang-format on
