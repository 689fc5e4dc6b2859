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
#include "midge/kernels/targets/armv6m/variants.h"
#include "midge/kernels/targets/scalar/variants.h"
#include "reports/check/code_sizes/code_sizes.h"

// clang-format off
namespace midge::measured::cortex_m0plus {

inline const host::KernelSize kKernels[] = {
  {MIDGE_KERNEL(AutoScale), {91, 0, {0}}},
  {MIDGE_KERNEL(AveragePool<float>), {94, 540, {0, 1, 2, 3, 4}}},
  {MIDGE_KERNEL(AveragePool<int16_t>), {95, 1264, {0}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvFloat32>, FloatFinisher>), {152, 444, {0, 1, 2, 5, 6}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {468, 0, {5}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvTypes<int16_t, int16_t, int64_t>>, MultiplierFinisher<int16_t, int64_t>>), {556, 0, {5}}},
  {MIDGE_KERNEL(BatchMatMul<MatVec<ConvTypes<int16_t, int16_t, int64_t>>, MultiplierFinisher<int16_t, int64_t>>), {576, 0, {5}}},
  {MIDGE_KERNEL_IF(steps <= 1, BatchMatMul<armv6m::MatVec, MultiplierFinisher<int8_t, int32_t>>), {300, 0, {5, 7}}},
  {MIDGE_KERNEL(BatchMatMul<armv6m::MatVec, MultiplierFinisher<int8_t, int32_t>>), {166, 756, {5, 7, 8}}},
  {MIDGE_KERNEL(BatchMatMul<scalar::MatVec<ConvFloat32>, FloatFinisher>), {155, 676, {0, 1, 2, 5, 6, 8, 9}}},
  {MIDGE_KERNEL(BatchToSpace), {305, 0, {10}}},
  {MIDGE_KERNEL(BinEnergies), {63, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Add<float, -1>>), {88, 0, {0, 1, 11}}},
  {MIDGE_KERNEL(Binary<Add<float, -1>>), {224, 0, {0, 1, 5, 11, 12}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Add<float, 1>>), {87, 0, {0, 1, 2}}},
  {MIDGE_KERNEL(Binary<Add<float, 1>>), {224, 0, {0, 1, 2, 5, 12}}},
  {MIDGE_KERNEL(Binary<Add<int32_t, 1>>), {31, 0, {}}},
  {MIDGE_KERNEL(Binary<Atan2>), {37, 928, {0, 1, 2, 3, 6, 11}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Compare<float>>), {85, 0, {1}}},
  {MIDGE_KERNEL_IF(number(p.op.relation.equal) <= 0 && number(p.op.relation.greater) <= 0, Binary<Compare<float>>), {164, 0, {1, 5, 12}}},
  {MIDGE_KERNEL_IF(number(p.op.relation.equal) <= 0, Binary<Compare<float>>), {211, 0, {1, 5, 12}}},
  {MIDGE_KERNEL(Binary<Compare<float>>), {227, 0, {1, 5, 12}}},
  {MIDGE_KERNEL(Binary<Compare<int32_t>>), {42, 0, {}}},
  {MIDGE_KERNEL(Binary<Divide<float>>), {220, 0, {0, 1, 3, 5, 12}}},
  {MIDGE_KERNEL(Binary<Divide<int32_t>>), {51, 4, {8}}},
  {MIDGE_KERNEL(Binary<FloorDivide<float>>), {200, 288, {0, 5, 12, 13, 14}}},
  {MIDGE_KERNEL(Binary<FloorModulo<float>>), {240, 416, {0, 1, 2, 3, 5, 6, 12, 15}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Logical>), {35, 0, {}}},
  {MIDGE_KERNEL(Binary<Logical>), {143, 0, {5, 12}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Maximum<float>>), {188, 0, {1, 5, 12}}},
  {MIDGE_KERNEL(Binary<Maximum<float>>), {63, 0, {1}}},
  {MIDGE_KERNEL(Binary<Maximum<int16_t>>), {162, 0, {5, 12}}},
  {MIDGE_KERNEL(Binary<Maximum<int32_t>>), {39, 0, {}}},
  {MIDGE_KERNEL(Binary<Maximum<int8_t>>), {160, 0, {5, 12}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Minimum<float>>), {188, 0, {1, 5, 12}}},
  {MIDGE_KERNEL(Binary<Minimum<float>>), {63, 0, {1}}},
  {MIDGE_KERNEL(Binary<Minimum<int16_t>>), {162, 0, {5, 12}}},
  {MIDGE_KERNEL(Binary<Minimum<int32_t>>), {39, 0, {}}},
  {MIDGE_KERNEL(Binary<Minimum<int8_t>>), {160, 0, {5, 12}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Multiply<float>>), {95, 0, {0, 1, 6}}},
  {MIDGE_KERNEL(Binary<Multiply<float>>), {226, 0, {0, 1, 5, 6, 12}}},
  {MIDGE_KERNEL(Binary<Multiply<int32_t>>), {35, 0, {}}},
  {MIDGE_KERNEL(Binary<ParametricRelu>), {71, 0, {0, 1, 6}}},
  {MIDGE_KERNEL(Binary<Power<float>>), {40, 2284, {0, 1, 2, 3, 4, 6, 11, 15, 16, 17, 18}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, -1>>), {120, 644, {5, 12}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, 1>>), {118, 644, {5, 12}}},
  {MIDGE_KERNEL(Binary<QuantizedCompare<int8_t>>), {101, 484, {5, 12}}},
  {MIDGE_KERNEL(Binary<QuantizedMultiply<int16_t>>), {105, 428, {5, 12}}},
  {MIDGE_KERNEL(Binary<QuantizedParametricRelu<int8_t, int8_t>>), {107, 516, {5, 12}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int16_t>>), {120, 624, {5, 12}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int8_t>>), {116, 612, {5, 12}}},
  {MIDGE_KERNEL(Binary<SquaredDifference<float>>), {164, 0, {0, 5, 6, 11, 12}}},
  {MIDGE_KERNEL(ChannelLogs), {163, 260, {0}}},
  {MIDGE_KERNEL(ChannelRoots), {427, 0, {0}}},
  {MIDGE_KERNEL(ComplexMagnitude<float>), {41, 548, {0, 1, 2, 3, 6, 11, 16}}},
  {MIDGE_KERNEL(ControlGain), {191, 0, {0}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 8, Copy), {32, 0, {10}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32 && steps <= 4, Copy), {30, 0, {19}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32, Copy), {27, 0, {10}}},
  {MIDGE_KERNEL(Copy), {24, 0, {10}}},
  {MIDGE_KERNEL(CountDown), {31, 0, {}}},
  {MIDGE_KERNEL(CumulativeSum<Sum<float>>), {83, 0, {0, 2}}},
  {MIDGE_KERNEL(DecodeDetections), {436, 2624, {0, 1, 2, 3, 4, 5, 6, 10, 11, 20, 21, 22}}},
  {MIDGE_KERNEL(DynamicSlice), {183, 1180, {5, 8, 10, 23}}},
  {MIDGE_KERNEL(FixedSvdf<armv6m::MatVec, int8_t>), {110, 604, {5, 7, 19}}},
  {MIDGE_KERNEL(Gather), {77, 0, {10}}},
  {MIDGE_KERNEL(GatherNd), {175, 0, {10}}},
  {MIDGE_KERNEL(L2Normalize8<int8_t>), {44, 796, {}}},
  {MIDGE_KERNEL(L2NormalizeFloat), {124, 4, {0, 1, 2, 3, 6, 11, 15, 16, 24}}},
  {MIDGE_KERNEL(LogSoftmax8<int8_t>), {52, 2240, {0}}},
  {MIDGE_KERNEL(LogSoftmaxFloat), {164, 32, {0, 1, 2, 3, 4, 6, 11, 15, 20, 21, 22, 25}}},
  {MIDGE_KERNEL(Lookup16), {71, 0, {}}},
  {MIDGE_KERNEL(Lookup8), {36, 0, {}}},
  {MIDGE_KERNEL(Lstm<PlainFixedMath<ConvInt8>, armv6m::MatVec>), {406, 1684, {5, 7, 10, 26}}},
  {MIDGE_KERNEL_IF(number(p.bank.out_channels) <= 16 && steps <= 1, MatVecConv<RowFilters<armv6m::MatVec>, DirectTaps, HybridFinisher>), {192, 4, {0, 1, 2, 4, 5, 6, 7, 8, 10, 27}}},
  {MIDGE_KERNEL_IF(number(p.bank.out_channels) <= 16, MatVecConv<RowFilters<armv6m::MatVec>, DirectTaps, HybridFinisher>), {250, 4, {0, 1, 2, 4, 5, 6, 7, 8, 10, 27}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<armv6m::MatVec>, DirectTaps, HybridFinisher>), {247, 4, {0, 1, 2, 4, 5, 6, 7, 8, 10, 27}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<armv6m::MatVec>, TransposedTaps, HybridFinisher>), {199, 740, {0, 1, 2, 4, 5, 6, 7, 8, 10}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<armv6m::MatVec>, TransposedTaps, MultiplierFinisher<int8_t, int32_t>>), {207, 796, {5, 7, 8}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvFloat32>>, TransposedTaps, FloatFinisher>), {143, 872, {0, 1, 2, 5, 6, 8, 9}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvInt16>>, TransposedTaps, MultiplierFinisher<int16_t, int64_t>>), {200, 1128, {5, 8, 28}}},
  {MIDGE_KERNEL(MaxPool<float>), {95, 516, {1}}},
  {MIDGE_KERNEL(MaxPool<int16_t>), {95, 496, {}}},
  {MIDGE_KERNEL(MirrorPad<4>), {235, 388, {5, 10, 19, 23, 29}}},
  {MIDGE_KERNEL(OneHot), {226, 0, {5, 10}}},
  {MIDGE_KERNEL(PadUpTo<4>), {122, 0, {5, 10, 19, 29}}},
  {MIDGE_KERNEL_IF(number(p.asymmetric) <= 0 && steps <= 1, QuantizeRows), {255, 0, {0, 1, 2, 3, 6, 20, 30}}},
  {MIDGE_KERNEL_IF(number(p.asymmetric) <= 0, QuantizeRows), {47, 4, {0, 1, 2, 3, 4, 6, 13, 14, 20, 30, 31, 32}}},
  {MIDGE_KERNEL_IF(steps <= 1, QuantizeRows), {560, 4, {0, 1, 2, 3, 4, 6, 13, 14, 20, 30, 31}}},
  {MIDGE_KERNEL(QuantizeRows), {52, 4, {0, 1, 2, 3, 4, 6, 13, 14, 20, 30, 31, 32}}},
  {MIDGE_KERNEL(RealFft<float>), {65, 3512, {0, 1, 2, 5, 6, 8, 11}}},
  {MIDGE_KERNEL(RealFft<int16_t>), {43, 3428, {5, 8}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int32_t>>), {203, 536, {1, 5, 8}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int64_t>>), {216, 536, {1, 5, 8}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int32_t>>), {192, 512, {5, 8}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int64_t>>), {200, 516, {5, 8}}},
  {MIDGE_KERNEL(Reduce<Largest<float>>), {126, 0, {1, 10}}},
  {MIDGE_KERNEL(Reduce<Largest<int16_t>>), {104, 0, {10}}},
  {MIDGE_KERNEL(Reduce<Largest<int8_t>>), {71, 584, {5, 8, 10}}},
  {MIDGE_KERNEL_IF(steps <= 1 && number(p.shape.sizes[1]) <= 32, Reduce<Mean<float>>), {119, 0, {0, 2, 3, 5}}},
  {MIDGE_KERNEL_IF(steps <= 1, Reduce<Mean<float>>), {112, 0, {0, 2, 3}}},
  {MIDGE_KERNEL(Reduce<Mean<float>>), {70, 524, {0, 2, 3, 4, 5, 8}}},
  {MIDGE_KERNEL(Reduce<Product<float>>), {200, 4, {0, 6, 8}}},
  {MIDGE_KERNEL(Reduce<QuantizedProduct<int16_t>>), {216, 1384, {8}}},
  {MIDGE_KERNEL(Reduce<QuantizedProduct<int8_t>>), {224, 1340, {8}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int16_t>>), {113, 676, {8}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int8_t>>), {91, 772, {8}}},
  {MIDGE_KERNEL(Reduce<Smallest<float>>), {220, 4, {1, 8}}},
  {MIDGE_KERNEL(Reduce<Smallest<int16_t>>), {208, 4, {8}}},
  {MIDGE_KERNEL(Reduce<Smallest<int8_t>>), {72, 584, {5, 8, 10}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 2 && number(p.shape.sizes[0]) <= 1, Reduce<Sum<float>>), {35, 0, {0, 2}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 2, Reduce<Sum<float>>), {139, 0, {0, 2, 10}}},
  {MIDGE_KERNEL(Reduce<Sum<float>>), {288, 4, {0, 2, 8, 10}}},
  {MIDGE_KERNEL(Reduce<Truth<Largest<uint8_t>>>), {90, 0, {5}}},
  {MIDGE_KERNEL(Reduce<Truth<Smallest<uint8_t>>>), {90, 0, {5}}},
  {MIDGE_KERNEL(Reject<int16_t>), {37, 0, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int16_t>>), {72, 568, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int8_t>>), {72, 476, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FloatBlend<float>>), {72, 624, {0, 1, 2, 4, 6, 11, 20}}},
  {MIDGE_KERNEL(ResizeNearest), {239, 0, {0, 1, 2, 4, 6, 10, 20}}},
  {MIDGE_KERNEL_IF(number(p.sizes[0]) <= 4, Select<uint32_t>), {178, 0, {5, 12}}},
  {MIDGE_KERNEL(Select<uint32_t>), {46, 0, {}}},
  {MIDGE_KERNEL(Select<uint8_t>), {158, 0, {5, 12}}},
  {MIDGE_KERNEL(Softmax16), {48, 2756, {0}}},
  {MIDGE_KERNEL(SoftmaxFloat), {149, 24, {0, 1, 2, 3, 4, 6, 11, 20, 21, 22}}},
  {MIDGE_KERNEL(SpaceToBatch), {320, 0, {5, 10}}},
  {MIDGE_KERNEL(SpliceRows), {53, 0, {10}}},
  {MIDGE_KERNEL(Store<uint32_t>), {21, 0, {}}},
  {MIDGE_KERNEL(Store<uint8_t>), {18, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 1, StridedCopy<16>), {340, 0, {5}}},
  {MIDGE_KERNEL(StridedCopy<16>), {356, 0, {5, 10}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 1, StridedCopy<1>), {42, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<1>), {47, 0, {10}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 1, StridedCopy<3>), {160, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<3>), {191, 0, {10}}},
  {MIDGE_KERNEL(SubtractNoise), {311, 0, {}}},
  {MIDGE_KERNEL(TopK<float, int32_t>), {476, 0, {1}}},
  {MIDGE_KERNEL(TopK<int8_t, int32_t>), {376, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<float>), {76, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<int8_t>), {62, 0, {}}},
  {MIDGE_KERNEL(TriangleFilters), {299, 0, {}}},
  {MIDGE_KERNEL(Unary<Absolute<float>>), {32, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<float>, PlainFormat<int32_t>>>), {121, 0, {1, 20}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<float>>>), {39, 0, {0, 4}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<int32_t>>>), {31, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int32_t>>>), {7, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int8_t>>>), {23, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<uint32_t>, PlainFormat<int32_t>>>), {35, 0, {}}},
  {MIDGE_KERNEL(Unary<Ceiling>), {34, 144, {0, 1, 2}}},
  {MIDGE_KERNEL(Unary<Cosine>), {36, 128, {0, 1, 2, 4, 6, 11, 17, 20, 33, 34}}},
  {MIDGE_KERNEL(Unary<Dequantize<int8_t>>), {51, 0, {0, 4, 6}}},
  {MIDGE_KERNEL(Unary<Elu>), {58, 0, {0, 1, 2, 3, 4, 6, 11, 15, 20, 35}}},
  {MIDGE_KERNEL(Unary<Exponential>), {36, 24, {0, 1, 2, 3, 4, 6, 11, 20, 21, 22}}},
  {MIDGE_KERNEL(Unary<Floor>), {34, 0, {0, 1, 2, 33}}},
  {MIDGE_KERNEL(Unary<Gelu>), {66, 2656, {0, 1, 2, 3, 4, 6, 11, 20, 21}}},
  {MIDGE_KERNEL(Unary<HardSwish>), {100, 0, {0, 1, 2, 3, 6}}},
  {MIDGE_KERNEL(Unary<LeakyRelu>), {59, 0, {0, 1, 6}}},
  {MIDGE_KERNEL(Unary<Logarithm>), {32, 12, {0, 1, 2, 3, 4, 6, 11, 15, 25}}},
  {MIDGE_KERNEL(Unary<LogicalNot>), {27, 0, {}}},
  {MIDGE_KERNEL(Unary<Logistic16>), {162, 0, {26}}},
  {MIDGE_KERNEL(Unary<Logistic>), {63, 24, {0, 1, 2, 3, 4, 6, 11, 20, 21, 22}}},
  {MIDGE_KERNEL(Unary<Negate<float>>), {36, 0, {}}},
  {MIDGE_KERNEL(Unary<Quantize<int8_t>>), {140, 0, {0, 1, 2, 3, 15, 20}}},
  {MIDGE_KERNEL(Unary<QuantizedFunction<int16_t, Absolute<int32_t>>>), {71, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedLeakyRelu<int16_t>>), {72, 368, {}}},
  {MIDGE_KERNEL(Unary<QuantizedReciprocalSquareRoot<int16_t>>), {641, 0, {}}},
  {MIDGE_KERNEL(Unary<ReciprocalSquareRoot>), {44, 4, {0, 1, 2, 3, 6, 11, 15, 16, 24}}},
  {MIDGE_KERNEL(Unary<Relu>), {76, 0, {1}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int16_t>>), {96, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int8_t>>), {120, 0, {}}},
  {MIDGE_KERNEL(Unary<RescaleToInt32<int16_t>>), {216, 0, {}}},
  {MIDGE_KERNEL(Unary<RoundToEven>), {34, 0, {0, 2, 11, 18}}},
  {MIDGE_KERNEL(Unary<Sign<float>>), {64, 0, {0, 1, 4}}},
  {MIDGE_KERNEL(Unary<Sine>), {36, 132, {0, 1, 2, 4, 6, 11, 17, 20, 33, 34}}},
  {MIDGE_KERNEL(Unary<Square>), {40, 0, {0, 6}}},
  {MIDGE_KERNEL(Unary<SquareRoot>), {32, 4, {0, 1, 2, 3, 6, 11, 15, 16, 24}}},
  {MIDGE_KERNEL(Unary<Tanh16>), {109, 0, {26}}},
  {MIDGE_KERNEL(Unary<Tanh>), {34, 208, {0, 1, 2, 3, 4, 6, 11, 15, 20, 35}}},
  {MIDGE_KERNEL(WindowFrames), {67, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1 && number(p.window.y.stride) <= 1, armv6m::Conv), {165, 0, {5, 36, 37}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, armv6m::Conv), {173, 4, {5, 8, 36, 37, 38, 39}}},
  {MIDGE_KERNEL(armv6m::Conv), {171, 4, {5, 8, 36, 37, 38, 39}}},
  {MIDGE_KERNEL(armv6m::Depthwise3x3), {145, 1888, {5, 37}}},
  {MIDGE_KERNEL(scalar::Add<-1>), {116, 1416, {5, 12}}},
  {MIDGE_KERNEL(scalar::Add<1>), {116, 1416, {5, 12}}},
  {MIDGE_KERNEL(drivers::AveragePool<scalar::WindowReducer>), {94, 828, {5, 8, 14, 40}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvFloat32>), {158, 0, {0, 1, 2, 6, 41}}},
  {MIDGE_KERNEL(scalar::Conv<ConvFloat32>), {165, 1192, {0, 1, 2, 4, 6, 8, 39, 41}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvInt16>), {162, 0, {42}}},
  {MIDGE_KERNEL(scalar::Conv<ConvInt16>), {174, 1188, {8, 39, 42}}},
  {MIDGE_KERNEL(scalar::Conv<ConvUint8>), {168, 4600, {5, 8, 39}}},
  {MIDGE_KERNEL(drivers::Dense<ConvFloat32, scalar::MatVec<ConvFloat32>>), {154, 304, {0, 1, 2, 6, 9, 43}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt16, scalar::MatVec<ConvInt16>>), {156, 376, {28, 44}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt8, armv6m::MatVec>), {157, 304, {7, 45}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvFloat32, scalar::LineAdder<ConvFloat32, 4>>), {136, 1976, {0, 1, 2, 6, 8, 43}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt16, scalar::LineAdder<ConvInt16, 4>>), {147, 1992, {8, 44}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt8, armv6m::LineAdder>), {146, 1656, {8, 45}}},
  {MIDGE_KERNEL(drivers::MaxPool<scalar::WindowReducer>), {95, 1228, {8}}},
  {MIDGE_KERNEL(drivers::Mean<scalar::WindowReducer>), {122, 0, {40}}},
  {MIDGE_KERNEL(scalar::Multiply), {102, 424, {5, 12}}},
  {MIDGE_KERNEL(drivers::PackedDense<armv6m::DenseBlock, armv6m::MatVec>), {118, 772, {7, 10, 45}}},
  {MIDGE_KERNEL(drivers::Softmax<int8_t, scalar::SoftmaxPasses>), {58, 1620, {0}}},
};

// The interpreter has not been measured for this target.

inline const uint32_t kRoutines[] = {
  60, 512, 772, 700, 152, 168, 636, 380, 468, 1208,
  144, 804, 200, 4524, 276, 44, 176, 180, 168, 176,
  64, 600, 96, 384, 72, 820, 512, 896, 1200, 476,
  72, 2072, 716, 148, 4232, 912, 1760, 456, 1264, 1152,
  480, 2304, 3248, 104, 496, 552,
};

inline const host::CodeSizes kSizes = {
  "cortex-m0plus", 140, 5, kKernels, 0, {}, kRoutines};

}
// clang-format on
