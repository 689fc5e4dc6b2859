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
#include "midge/kernels/targets/scalar/variants.h"
#include "reports/check/code_sizes/code_sizes.h"

// clang-format off
namespace midge::measured::generic {

inline const host::KernelSize kKernels[] = {
  {MIDGE_KERNEL(AutoScale), {83, 0, {}}},
  {MIDGE_KERNEL(AveragePool<float>), {94, 508, {0, 1, 2}}},
  {MIDGE_KERNEL(AveragePool<int16_t>), {95, 1416, {}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvFloat32>, FloatFinisher>), {156, 428, {0, 1, 3, 4}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {340, 0, {3}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvTypes<int16_t, int16_t, int64_t>>, MultiplierFinisher<int16_t, int64_t>>), {388, 0, {3}}},
  {MIDGE_KERNEL(BatchMatMul<MatVec<ConvTypes<int16_t, int16_t, int64_t>>, MultiplierFinisher<int16_t, int64_t>>), {440, 0, {3}}},
  {MIDGE_KERNEL_IF(steps <= 1, BatchMatMul<scalar::MatVec<ConvFloat32>, FloatFinisher>), {152, 0, {0, 1, 3, 4, 5, 6}}},
  {MIDGE_KERNEL(BatchMatMul<scalar::MatVec<ConvFloat32>, FloatFinisher>), {146, 0, {0, 1, 2, 3, 5, 6}}},
  {MIDGE_KERNEL_IF(steps <= 1, BatchMatMul<scalar::MatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {232, 0, {3, 7}}},
  {MIDGE_KERNEL(BatchMatMul<scalar::MatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {166, 676, {3, 7}}},
  {MIDGE_KERNEL(BatchToSpace), {268, 0, {}}},
  {MIDGE_KERNEL(BinEnergies), {63, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Add<float, -1>>), {93, 0, {0, 1}}},
  {MIDGE_KERNEL(Binary<Add<float, -1>>), {212, 0, {0, 1, 3, 8}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Add<float, 1>>), {89, 0, {0, 1}}},
  {MIDGE_KERNEL(Binary<Add<float, 1>>), {211, 0, {0, 1, 3, 8}}},
  {MIDGE_KERNEL(Binary<Add<int32_t, 1>>), {31, 0, {}}},
  {MIDGE_KERNEL(Binary<Atan2>), {36, 868, {0, 1, 2}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Compare<float>>), {88, 0, {0}}},
  {MIDGE_KERNEL(Binary<Compare<float>>), {190, 0, {0, 3, 8}}},
  {MIDGE_KERNEL(Binary<Compare<int32_t>>), {37, 0, {}}},
  {MIDGE_KERNEL(Binary<Divide<float>>), {208, 0, {0, 2, 3, 8}}},
  {MIDGE_KERNEL(Binary<Divide<int32_t>>), {47, 0, {}}},
  {MIDGE_KERNEL(Binary<FloorDivide<float>>), {184, 264, {3, 8, 9}}},
  {MIDGE_KERNEL(Binary<FloorModulo<float>>), {232, 412, {0, 1, 2, 3, 8, 10}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Logical>), {31, 0, {}}},
  {MIDGE_KERNEL(Binary<Logical>), {151, 0, {3, 8}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Maximum<float>>), {168, 0, {0, 3, 8}}},
  {MIDGE_KERNEL(Binary<Maximum<float>>), {58, 0, {0}}},
  {MIDGE_KERNEL(Binary<Maximum<int16_t>>), {150, 0, {3, 8}}},
  {MIDGE_KERNEL(Binary<Maximum<int32_t>>), {43, 0, {}}},
  {MIDGE_KERNEL(Binary<Maximum<int8_t>>), {148, 0, {3, 8}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Minimum<float>>), {168, 0, {0, 3, 8}}},
  {MIDGE_KERNEL(Binary<Minimum<float>>), {58, 0, {0}}},
  {MIDGE_KERNEL(Binary<Minimum<int16_t>>), {150, 0, {3, 8}}},
  {MIDGE_KERNEL(Binary<Minimum<int32_t>>), {43, 0, {}}},
  {MIDGE_KERNEL(Binary<Minimum<int8_t>>), {148, 0, {3, 8}}},
  {MIDGE_KERNEL(Binary<Multiply<float>>), {114, 0, {0, 4}}},
  {MIDGE_KERNEL(Binary<Multiply<int32_t>>), {39, 0, {}}},
  {MIDGE_KERNEL(Binary<ParametricRelu>), {67, 0, {0, 2}}},
  {MIDGE_KERNEL(Binary<Power<float>>), {40, 2216, {0, 1, 2, 10, 11, 12, 13}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, -1>>), {116, 556, {3, 8}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, 1>>), {114, 556, {3, 8}}},
  {MIDGE_KERNEL(Binary<QuantizedCompare<int8_t>>), {99, 400, {3, 8}}},
  {MIDGE_KERNEL(Binary<QuantizedMultiply<int16_t>>), {101, 380, {3, 8}}},
  {MIDGE_KERNEL(Binary<QuantizedParametricRelu<int8_t, int8_t>>), {107, 464, {3, 8}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int16_t>>), {116, 544, {3, 8}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int8_t>>), {116, 528, {3, 8}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<SquaredDifference<float>>), {160, 0, {1, 3, 4, 8}}},
  {MIDGE_KERNEL(Binary<SquaredDifference<float>>), {156, 0, {1, 2, 3, 8}}},
  {MIDGE_KERNEL(ChannelLogs), {131, 260, {}}},
  {MIDGE_KERNEL(ChannelRoots), {299, 0, {}}},
  {MIDGE_KERNEL(ComplexMagnitude<float>), {45, 508, {0, 1, 2, 11}}},
  {MIDGE_KERNEL(ControlGain), {143, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 8, Copy), {27, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32 && steps <= 4, Copy), {28, 0, {14}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32, Copy), {40, 0, {}}},
  {MIDGE_KERNEL(Copy), {18, 0, {15}}},
  {MIDGE_KERNEL(CountDown), {30, 0, {}}},
  {MIDGE_KERNEL(CumulativeSum<Sum<float>>), {83, 0, {1}}},
  {MIDGE_KERNEL(DecodeDetections), {388, 2372, {0, 1, 2, 16, 17, 18}}},
  {MIDGE_KERNEL(DynamicSlice), {178, 924, {3, 15, 19}}},
  {MIDGE_KERNEL(FixedSvdf<scalar::MatVec<ConvInt8>, int8_t>), {107, 532, {3, 7, 14}}},
  {MIDGE_KERNEL_IF(number(p.slice_bytes) <= 64, Gather), {96, 0, {}}},
  {MIDGE_KERNEL(Gather), {57, 0, {15}}},
  {MIDGE_KERNEL(GatherNd), {150, 0, {}}},
  {MIDGE_KERNEL(L2Normalize8<int8_t>), {44, 544, {}}},
  {MIDGE_KERNEL(L2NormalizeFloat), {116, 4, {0, 1, 2, 10, 11, 20}}},
  {MIDGE_KERNEL(LogSoftmax8<int8_t>), {52, 1516, {}}},
  {MIDGE_KERNEL(LogSoftmaxFloat), {140, 28, {0, 1, 2, 10, 16, 17, 18, 21}}},
  {MIDGE_KERNEL(Lookup16), {74, 0, {}}},
  {MIDGE_KERNEL(Lookup8), {36, 0, {}}},
  {MIDGE_KERNEL(Lstm<PlainFixedMath<ConvInt8>, scalar::MatVec<ConvInt8>>), {409, 1616, {3, 7, 15, 22}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvInt16>>, TransposedTaps, MultiplierFinisher<int16_t, int64_t>>), {191, 992, {3, 23}}},
  {MIDGE_KERNEL_IF(number(p.bank.out_channels) <= 16, MatVecConv<RowFilters<scalar::MatVec<ConvInt8>>, DirectTaps, HybridFinisher>), {186, 0, {0, 1, 2, 3, 7, 24}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvInt8>>, DirectTaps, HybridFinisher>), {229, 0, {0, 1, 2, 3, 7, 24}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvInt8>>, TransposedTaps, MultiplierFinisher<int8_t, int32_t>>), {195, 732, {3, 7}}},
  {MIDGE_KERNEL(MaxPool<float>), {95, 532, {0}}},
  {MIDGE_KERNEL(MaxPool<int16_t>), {95, 428, {}}},
  {MIDGE_KERNEL(MirrorPad<4>), {252, 328, {3, 14, 15, 19, 25}}},
  {MIDGE_KERNEL(OneHot), {154, 0, {3, 15}}},
  {MIDGE_KERNEL(PadUpTo<4>), {120, 0, {3, 14, 15, 25}}},
  {MIDGE_KERNEL_IF(number(p.row_size) <= 32, QuantizeRows), {259, 0, {0, 1, 2, 16, 26}}},
  {MIDGE_KERNEL_IF(steps <= 1, QuantizeRows), {548, 0, {0, 1, 2, 9, 16, 26, 27}}},
  {MIDGE_KERNEL(QuantizeRows), {43, 676, {0, 1, 2, 9, 16, 26, 27}}},
  {MIDGE_KERNEL(RealFft<float>), {61, 3436, {0, 1, 2, 3}}},
  {MIDGE_KERNEL(RealFft<int16_t>), {43, 3228, {3}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int32_t>>), {171, 504, {0, 3}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int64_t>>), {172, 496, {0, 3}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int32_t>>), {172, 444, {3}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int64_t>>), {172, 456, {3}}},
  {MIDGE_KERNEL(Reduce<Largest<float>>), {108, 0, {0, 15}}},
  {MIDGE_KERNEL(Reduce<Largest<int16_t>>), {124, 0, {}}},
  {MIDGE_KERNEL(Reduce<Largest<int8_t>>), {72, 528, {3, 15}}},
  {MIDGE_KERNEL_IF(steps <= 1 && number(p.shape.sizes[0]) <= 4, Reduce<Mean<float>>), {100, 0, {1, 2}}},
  {MIDGE_KERNEL_IF(steps <= 1, Reduce<Mean<float>>), {103, 0, {1, 2, 3}}},
  {MIDGE_KERNEL(Reduce<Mean<float>>), {68, 504, {1, 2, 3}}},
  {MIDGE_KERNEL(Reduce<Product<float>>), {180, 0, {4}}},
  {MIDGE_KERNEL(Reduce<QuantizedProduct<int16_t>>), {188, 1032, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedProduct<int8_t>>), {196, 996, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int16_t>>), {105, 576, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int8_t>>), {88, 672, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<float>>), {196, 0, {0}}},
  {MIDGE_KERNEL(Reduce<Smallest<int16_t>>), {184, 0, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<int8_t>>), {72, 528, {3, 15}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 2 && number(p.shape.sizes[0]) <= 1, Reduce<Sum<float>>), {39, 0, {1}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 2, Reduce<Sum<float>>), {127, 0, {1}}},
  {MIDGE_KERNEL(Reduce<Sum<float>>), {240, 0, {1}}},
  {MIDGE_KERNEL(Reduce<Truth<Largest<uint8_t>>>), {94, 0, {3}}},
  {MIDGE_KERNEL(Reduce<Truth<Smallest<uint8_t>>>), {94, 0, {3}}},
  {MIDGE_KERNEL(Reject<int16_t>), {37, 0, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int16_t>>), {68, 468, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int8_t>>), {68, 400, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FloatBlend<float>>), {68, 616, {0, 1, 4, 16}}},
  {MIDGE_KERNEL_IF(number(p.channels) <= 4, ResizeNearest), {264, 0, {0, 1, 4, 16}}},
  {MIDGE_KERNEL(ResizeNearest), {256, 0, {0, 1, 4, 15, 16}}},
  {MIDGE_KERNEL_IF(number(p.sizes[0]) <= 4, Select<uint32_t>), {154, 0, {3, 8}}},
  {MIDGE_KERNEL(Select<uint32_t>), {52, 0, {}}},
  {MIDGE_KERNEL(Select<uint8_t>), {150, 0, {3, 8}}},
  {MIDGE_KERNEL(Softmax16), {48, 2672, {}}},
  {MIDGE_KERNEL(SoftmaxFloat), {127, 20, {0, 1, 2, 16, 17, 18}}},
  {MIDGE_KERNEL(SpaceToBatch), {284, 0, {3}}},
  {MIDGE_KERNEL(SpliceRows), {74, 0, {}}},
  {MIDGE_KERNEL(Store<uint32_t>), {19, 0, {}}},
  {MIDGE_KERNEL(Store<uint8_t>), {18, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<16>), {339, 0, {3}}},
  {MIDGE_KERNEL_IF(steps <= 2 && number(p.run_bytes) <= 64, StridedCopy<1>), {69, 0, {}}},
  {MIDGE_KERNEL_IF(steps <= 2, StridedCopy<1>), {41, 0, {15}}},
  {MIDGE_KERNEL_IF(steps <= 4, StridedCopy<1>), {52, 160, {15}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 32, StridedCopy<1>), {83, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<1>), {51, 0, {15}}},
  {MIDGE_KERNEL_IF(steps <= 2, StridedCopy<3>), {175, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<3>), {74, 284, {15}}},
  {MIDGE_KERNEL(SubtractNoise), {159, 0, {}}},
  {MIDGE_KERNEL(TopK<float, int32_t>), {400, 0, {0}}},
  {MIDGE_KERNEL(TopK<int8_t, int32_t>), {308, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<float>), {66, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<int8_t>), {58, 0, {}}},
  {MIDGE_KERNEL(TriangleFilters), {227, 0, {}}},
  {MIDGE_KERNEL(Unary<Absolute<float>>), {34, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<float>, PlainFormat<int32_t>>>), {105, 0, {0, 16}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<float>>>), {39, 0, {1}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<int32_t>>>), {31, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int32_t>>>), {7, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int8_t>>>), {27, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<uint32_t>, PlainFormat<int32_t>>>), {27, 0, {}}},
  {MIDGE_KERNEL(Unary<Ceiling>), {34, 132, {0, 1}}},
  {MIDGE_KERNEL(Unary<Cosine>), {36, 120, {0, 1, 4, 12, 16, 28, 29}}},
  {MIDGE_KERNEL(Unary<Dequantize<int8_t>>), {51, 0, {1, 2}}},
  {MIDGE_KERNEL(Unary<Elu>), {63, 0, {0, 1, 2, 10, 16, 30}}},
  {MIDGE_KERNEL(Unary<Exponential>), {36, 20, {0, 1, 2, 16, 17, 18}}},
  {MIDGE_KERNEL(Unary<Floor>), {34, 0, {0, 1, 28}}},
  {MIDGE_KERNEL(Unary<Gelu>), {76, 2504, {0, 1, 2, 16, 17}}},
  {MIDGE_KERNEL(Unary<HardSwish>), {108, 0, {0, 1, 2}}},
  {MIDGE_KERNEL_IF(number(p.count) <= 64, Unary<LeakyRelu>), {63, 0, {0, 2}}},
  {MIDGE_KERNEL(Unary<LeakyRelu>), {68, 0, {0, 4}}},
  {MIDGE_KERNEL(Unary<Logarithm>), {32, 12, {0, 1, 2, 10, 21}}},
  {MIDGE_KERNEL(Unary<LogicalNot>), {31, 0, {}}},
  {MIDGE_KERNEL(Unary<Logistic16>), {145, 0, {22}}},
  {MIDGE_KERNEL(Unary<Logistic>), {58, 20, {0, 1, 2, 16, 17, 18}}},
  {MIDGE_KERNEL(Unary<Negate<float>>), {36, 0, {}}},
  {MIDGE_KERNEL(Unary<Quantize<int8_t>>), {147, 0, {0, 1, 2, 10, 16}}},
  {MIDGE_KERNEL(Unary<QuantizedFunction<int16_t, Absolute<int32_t>>>), {65, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedLeakyRelu<int16_t>>), {72, 372, {}}},
  {MIDGE_KERNEL(Unary<QuantizedReciprocalSquareRoot<int16_t>>), {457, 0, {}}},
  {MIDGE_KERNEL(Unary<ReciprocalSquareRoot>), {44, 4, {0, 1, 2, 10, 11, 20}}},
  {MIDGE_KERNEL(Unary<Relu>), {78, 0, {0}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int16_t>>), {74, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int8_t>>), {88, 0, {}}},
  {MIDGE_KERNEL(Unary<RescaleToInt32<int16_t>>), {84, 0, {}}},
  {MIDGE_KERNEL(Unary<RoundToEven>), {34, 0, {1, 13}}},
  {MIDGE_KERNEL(Unary<Sign<float>>), {76, 0, {0, 1}}},
  {MIDGE_KERNEL(Unary<Sine>), {35, 124, {0, 1, 4, 12, 16, 28, 29}}},
  {MIDGE_KERNEL(Unary<Square>), {40, 0, {4}}},
  {MIDGE_KERNEL(Unary<SquareRoot>), {32, 4, {0, 1, 2, 10, 11, 20}}},
  {MIDGE_KERNEL(Unary<Tanh16>), {100, 0, {22}}},
  {MIDGE_KERNEL(Unary<Tanh>), {34, 196, {0, 1, 2, 10, 16, 30}}},
  {MIDGE_KERNEL(WindowFrames), {67, 0, {}}},
  {MIDGE_KERNEL(scalar::Add<-1>), {115, 1084, {3, 8}}},
  {MIDGE_KERNEL(scalar::Add<1>), {114, 1080, {3, 8}}},
  {MIDGE_KERNEL(drivers::AveragePool<scalar::WindowReducer>), {95, 808, {31}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1 && number(p.window.y.input) <= 8, scalar::Conv<ConvFloat32>), {153, 0, {0, 1, 2, 32}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1 && steps <= 2, scalar::Conv<ConvFloat32>), {155, 0, {0, 1, 4, 32}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvFloat32>), {154, 0, {0, 1, 2, 32}}},
  {MIDGE_KERNEL(scalar::Conv<ConvFloat32>), {164, 1248, {0, 1, 2, 32, 33}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvInt16>), {157, 0, {34}}},
  {MIDGE_KERNEL(scalar::Conv<ConvInt16>), {169, 1232, {33, 34}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1 && number(p.window.y.stride) <= 1, scalar::Conv<ConvInt8>), {156, 0, {35}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvInt8>), {167, 0, {3, 33, 35, 36}}},
  {MIDGE_KERNEL(scalar::Conv<ConvInt8>), {169, 0, {3, 33, 35, 36}}},
  {MIDGE_KERNEL(scalar::Conv<ConvUint8>), {172, 3520, {3, 33}}},
  {MIDGE_KERNEL(drivers::Dense<ConvFloat32, scalar::MatVec<ConvFloat32>>), {152, 268, {0, 1, 2, 6, 37}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt16, scalar::MatVec<ConvInt16>>), {156, 324, {23, 38}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt8, scalar::MatVec<ConvInt8>>), {156, 256, {7, 39}}},
  {MIDGE_KERNEL(scalar::Depthwise3x3<ConvInt8>), {142, 1908, {}}},
  {MIDGE_KERNEL_IF(number(p.window.y.input) <= 8, drivers::Depthwise<ConvFloat32, scalar::LineAdder<ConvFloat32, 4>>), {132, 0, {0, 1, 2, 37, 40}}},
  {MIDGE_KERNEL_IF(steps <= 1, drivers::Depthwise<ConvFloat32, scalar::LineAdder<ConvFloat32, 4>>), {135, 0, {0, 1, 4, 37, 40}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvFloat32, scalar::LineAdder<ConvFloat32, 4>>), {132, 0, {0, 1, 2, 37, 40}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt16, scalar::LineAdder<ConvInt16, 4>>), {139, 1832, {38}}},
  {MIDGE_KERNEL(scalar::Depthwise<ConvInt8>), {139, 1764, {39}}},
  {MIDGE_KERNEL(drivers::MaxPool<scalar::WindowReducer>), {95, 1068, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 1, drivers::Mean<scalar::WindowReducer>), {111, 0, {31}}},
  {MIDGE_KERNEL(drivers::Mean<scalar::WindowReducer>), {144, 0, {31}}},
  {MIDGE_KERNEL(scalar::Multiply), {100, 320, {3, 8}}},
  {MIDGE_KERNEL(drivers::PackedDense<scalar::DenseBlock<8>, scalar::MatVec<ConvInt8>>), {112, 524, {7, 15, 39}}},
  {MIDGE_KERNEL(drivers::Softmax<int8_t, scalar::SoftmaxPasses>), {55, 996, {}}},
};

// The interpreter has not been measured for this target.

inline const uint32_t kRoutines[] = {
  236, 540, 672, 160, 360, 580, 1264, 728, 160, 2380,
  44, 176, 172, 180, 252, 236, 76, 588, 92, 312,
  72, 740, 512, 992, 868, 476, 72, 236, 136, 4256,
  908, 388, 2200, 1004, 2724, 2216, 1236, 84, 388, 300,
  1852,
};

inline const host::CodeSizes kSizes = {
  "generic", 124, 5, kKernels, 0, {}, kRoutines};

}
// clang-format on
