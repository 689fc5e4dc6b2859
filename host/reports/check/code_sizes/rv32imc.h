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
#include "midge/kernels/targets/riscv/variants.h"
#include "midge/kernels/targets/scalar/variants.h"
#include "reports/check/code_sizes/code_sizes.h"

// clang-format off
namespace midge::measured::rv32imc {

inline const host::KernelSize kKernels[] = {
  {MIDGE_KERNEL(AutoScale), {126, 0, {0, 1}}},
  {MIDGE_KERNEL(AveragePool<float>), {91, 530, {0, 1, 2, 3, 4, 5}}},
  {MIDGE_KERNEL(AveragePool<int16_t>), {91, 1764, {0}}},
  {MIDGE_KERNEL_IF(number(p.shape.stack.sizes[0]) <= 4, BatchMatMul<ColumnMatVec<ConvFloat32>, FloatFinisher>), {150, 0, {0, 1, 2, 3, 6, 7, 8, 9}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvFloat32>, FloatFinisher>), {192, 0, {0, 1, 2, 3, 6, 7, 8, 9}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvInt8>, MultiplierFinisher<int8_t, int32_t>>), {460, 0, {7}}},
  {MIDGE_KERNEL(BatchMatMul<ColumnMatVec<ConvTypes<int16_t, int16_t, int64_t>>, MultiplierFinisher<int16_t, int64_t>>), {496, 0, {7}}},
  {MIDGE_KERNEL(BatchMatMul<MatVec<ConvTypes<int16_t, int16_t, int64_t>>, MultiplierFinisher<int16_t, int64_t>>), {516, 0, {7}}},
  {MIDGE_KERNEL_IF(steps <= 1, BatchMatMul<riscv::MatVec, MultiplierFinisher<int8_t, int32_t>>), {352, 0, {7, 10}}},
  {MIDGE_KERNEL(BatchMatMul<riscv::MatVec, MultiplierFinisher<int8_t, int32_t>>), {152, 760, {7, 10}}},
  {MIDGE_KERNEL(BatchMatMul<scalar::MatVec<ConvFloat32>, FloatFinisher>), {143, 604, {0, 1, 2, 3, 7, 8, 9, 11}}},
  {MIDGE_KERNEL_IF(number(p.value) <= 0 && number(p.element_bytes) <= 2, BatchToSpace), {310, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.value) <= 0, BatchToSpace), {290, 0, {12}}},
  {MIDGE_KERNEL(BatchToSpace), {262, 0, {}}},
  {MIDGE_KERNEL(BinEnergies), {70, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Add<float, -1>>), {132, 8, {0, 1, 2, 8, 13}}},
  {MIDGE_KERNEL(Binary<Add<float, -1>>), {252, 8, {0, 1, 2, 8, 13, 14}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Add<float, 1>>), {120, 8, {0, 1, 2, 3, 8}}},
  {MIDGE_KERNEL(Binary<Add<float, 1>>), {257, 8, {0, 1, 2, 3, 8, 14}}},
  {MIDGE_KERNEL(Binary<Add<int32_t, 1>>), {32, 0, {}}},
  {MIDGE_KERNEL(Binary<Atan2>), {53, 1420, {0, 1, 3, 4, 8, 9, 13, 15}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Compare<float>>), {100, 0, {2, 8}}},
  {MIDGE_KERNEL_IF(number(p.op.relation.equal) <= 0 && number(p.op.relation.greater) <= 0, Binary<Compare<float>>), {184, 0, {2, 14}}},
  {MIDGE_KERNEL_IF(number(p.op.relation.equal) <= 0, Binary<Compare<float>>), {216, 0, {2, 8, 14}}},
  {MIDGE_KERNEL(Binary<Compare<float>>), {229, 0, {2, 8, 14, 16}}},
  {MIDGE_KERNEL(Binary<Compare<int32_t>>), {36, 0, {}}},
  {MIDGE_KERNEL(Binary<Divide<float>>), {251, 8, {0, 1, 2, 4, 8, 14}}},
  {MIDGE_KERNEL(Binary<Divide<int32_t>>), {60, 0, {}}},
  {MIDGE_KERNEL(Binary<FloorDivide<float>>), {211, 264, {0, 1, 14, 17, 18}}},
  {MIDGE_KERNEL(Binary<FloorModulo<float>>), {247, 460, {0, 1, 2, 3, 4, 9, 14, 15, 16, 19}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[1]) <= 0, Binary<Logical>), {32, 0, {}}},
  {MIDGE_KERNEL(Binary<Logical>), {170, 0, {14}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Maximum<float>>), {200, 0, {2, 14}}},
  {MIDGE_KERNEL(Binary<Maximum<float>>), {76, 0, {8}}},
  {MIDGE_KERNEL(Binary<Maximum<int16_t>>), {182, 0, {14}}},
  {MIDGE_KERNEL(Binary<Maximum<int32_t>>), {38, 0, {}}},
  {MIDGE_KERNEL(Binary<Maximum<int8_t>>), {188, 0, {14}}},
  {MIDGE_KERNEL_IF(steps <= 1, Binary<Minimum<float>>), {200, 0, {8, 14}}},
  {MIDGE_KERNEL(Binary<Minimum<float>>), {76, 0, {2}}},
  {MIDGE_KERNEL(Binary<Minimum<int16_t>>), {182, 0, {14}}},
  {MIDGE_KERNEL(Binary<Minimum<int32_t>>), {38, 0, {}}},
  {MIDGE_KERNEL(Binary<Minimum<int8_t>>), {188, 0, {14}}},
  {MIDGE_KERNEL_IF(number(p.shape.rank) <= 1, Binary<Multiply<float>>), {125, 8, {0, 1, 2, 8, 9}}},
  {MIDGE_KERNEL(Binary<Multiply<float>>), {259, 8, {0, 1, 2, 8, 9, 14}}},
  {MIDGE_KERNEL(Binary<Multiply<int32_t>>), {38, 0, {}}},
  {MIDGE_KERNEL(Binary<ParametricRelu>), {97, 0, {0, 1, 8, 9}}},
  {MIDGE_KERNEL(Binary<Power<float>>), {60, 2800, {0, 1, 2, 3, 4, 5, 8, 9, 13, 15, 16, 17, 19, 20, 21, 22, 23, 24}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, -1>>), {115, 600, {14}}},
  {MIDGE_KERNEL(Binary<QuantizedAdd<int16_t, 1>>), {112, 600, {14}}},
  {MIDGE_KERNEL(Binary<QuantizedCompare<int8_t>>), {98, 446, {14}}},
  {MIDGE_KERNEL(Binary<QuantizedMultiply<int16_t>>), {98, 392, {14}}},
  {MIDGE_KERNEL(Binary<QuantizedParametricRelu<int8_t, int8_t>>), {103, 488, {14}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int16_t>>), {114, 578, {14}}},
  {MIDGE_KERNEL(Binary<QuantizedSquaredDifference<int8_t>>), {112, 564, {14}}},
  {MIDGE_KERNEL(Binary<SquaredDifference<float>>), {185, 0, {0, 1, 9, 13, 14}}},
  {MIDGE_KERNEL(ChannelLogs), {184, 260, {0, 1}}},
  {MIDGE_KERNEL(ChannelRoots), {392, 0, {0, 1}}},
  {MIDGE_KERNEL(ComplexMagnitude<float>), {66, 660, {0, 1, 2, 3, 4, 9, 13, 15, 19, 20}}},
  {MIDGE_KERNEL(ControlGain), {224, 0, {0, 1}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 8, Copy), {57, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.bytes) <= 32, Copy), {29, 0, {25}}},
  {MIDGE_KERNEL(Copy), {18, 0, {12}}},
  {MIDGE_KERNEL(CountDown), {26, 0, {}}},
  {MIDGE_KERNEL(CumulativeSum<Sum<float>>), {114, 0, {0, 1, 3}}},
  {MIDGE_KERNEL(DecodeDetections), {420, 2532, {0, 1, 2, 3, 4, 5, 8, 9, 12, 13, 15, 21, 22, 26, 27, 28, 29}}},
  {MIDGE_KERNEL(DynamicSlice), {179, 1228, {7, 12, 30}}},
  {MIDGE_KERNEL(FixedSvdf<riscv::MatVec, int8_t>), {98, 640, {7, 10, 25}}},
  {MIDGE_KERNEL(Gather), {95, 0, {12, 31}}},
  {MIDGE_KERNEL_IF(number(p.slice_bytes) <= 8, GatherNd), {236, 0, {31}}},
  {MIDGE_KERNEL(GatherNd), {196, 0, {12, 31}}},
  {MIDGE_KERNEL(L2Normalize8<int8_t>), {726, 0, {}}},
  {MIDGE_KERNEL(L2NormalizeFloat), {148, 8, {0, 1, 2, 3, 4, 9, 15, 19, 20}}},
  {MIDGE_KERNEL(LogSoftmax8<int8_t>), {48, 2220, {0, 1}}},
  {MIDGE_KERNEL(LogSoftmaxFloat), {176, 8, {0, 1, 3, 4, 5, 8, 9, 13, 15, 16, 17, 19, 21, 22, 23, 26, 27, 28, 32}}},
  {MIDGE_KERNEL(Lookup16), {78, 0, {}}},
  {MIDGE_KERNEL(Lookup8), {48, 0, {}}},
  {MIDGE_KERNEL(Lstm<PlainFixedMath<ConvInt8>, riscv::MatVec>), {399, 1952, {7, 10, 12, 33}}},
  {MIDGE_KERNEL_IF(number(p.bank.out_channels) <= 16 && steps <= 1 && number(p.bank.window.y.input) <= 1, MatVecConv<RowFilters<riscv::MatVec>, DirectTaps, HybridFinisher>), {194, 0, {0, 1, 2, 3, 5, 7, 8, 9, 10, 29, 34}}},
  {MIDGE_KERNEL_IF(number(p.bank.out_channels) <= 16 && steps <= 1, MatVecConv<RowFilters<riscv::MatVec>, DirectTaps, HybridFinisher>), {203, 0, {0, 1, 2, 3, 5, 7, 8, 9, 10, 34}}},
  {MIDGE_KERNEL_IF(number(p.bank.out_channels) <= 16, MatVecConv<RowFilters<riscv::MatVec>, DirectTaps, HybridFinisher>), {244, 0, {0, 1, 2, 3, 5, 7, 8, 9, 10, 34}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<riscv::MatVec>, DirectTaps, HybridFinisher>), {243, 0, {0, 1, 2, 3, 5, 7, 8, 9, 10, 34}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<riscv::MatVec>, TransposedTaps, HybridFinisher>), {197, 790, {0, 1, 2, 3, 5, 7, 8, 9, 10}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<riscv::MatVec>, TransposedTaps, MultiplierFinisher<int8_t, int32_t>>), {203, 786, {7, 10}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvFloat32>>, TransposedTaps, FloatFinisher>), {137, 966, {0, 1, 2, 3, 7, 8, 9, 11}}},
  {MIDGE_KERNEL(MatVecConv<RowFilters<scalar::MatVec<ConvInt16>>, TransposedTaps, MultiplierFinisher<int16_t, int64_t>>), {195, 1166, {7, 35}}},
  {MIDGE_KERNEL(MaxPool<float>), {92, 544, {2, 8}}},
  {MIDGE_KERNEL(MaxPool<int16_t>), {93, 430, {}}},
  {MIDGE_KERNEL(MirrorPad<4>), {268, 346, {7, 12, 25, 30, 36}}},
  {MIDGE_KERNEL(OneHot), {338, 0, {7, 12}}},
  {MIDGE_KERNEL(PadUpTo<4>), {121, 0, {7, 12, 25, 36}}},
  {MIDGE_KERNEL_IF(number(p.asymmetric) <= 0 && steps <= 1, QuantizeRows), {324, 8, {0, 1, 2, 3, 4, 8, 9, 26, 37}}},
  {MIDGE_KERNEL_IF(number(p.asymmetric) <= 0, QuantizeRows), {39, 8, {0, 1, 2, 3, 4, 5, 8, 9, 17, 18, 26, 37, 38, 39}}},
  {MIDGE_KERNEL_IF(steps <= 1, QuantizeRows), {643, 8, {0, 1, 2, 3, 4, 5, 8, 9, 17, 18, 26, 37, 38}}},
  {MIDGE_KERNEL(QuantizeRows), {42, 8, {0, 1, 2, 3, 4, 5, 8, 9, 17, 18, 26, 37, 38, 39}}},
  {MIDGE_KERNEL(RealFft<float>), {88, 3452, {0, 1, 2, 3, 9, 13}}},
  {MIDGE_KERNEL(RealFft<int16_t>), {32, 3590, {}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int32_t>>), {211, 500, {2, 7, 8}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<float, int64_t>>), {216, 508, {2, 7, 8}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int32_t>>), {198, 426, {7}}},
  {MIDGE_KERNEL(Reduce<IndexOfExtreme<int8_t, int64_t>>), {202, 434, {7}}},
  {MIDGE_KERNEL(Reduce<Largest<float>>), {148, 8, {8, 12}}},
  {MIDGE_KERNEL(Reduce<Largest<int16_t>>), {113, 0, {12}}},
  {MIDGE_KERNEL(Reduce<Largest<int8_t>>), {67, 532, {7, 12}}},
  {MIDGE_KERNEL_IF(steps <= 1, Reduce<Mean<float>>), {143, 8, {0, 1, 3, 4}}},
  {MIDGE_KERNEL(Reduce<Mean<float>>), {63, 546, {0, 1, 3, 4, 5, 7}}},
  {MIDGE_KERNEL(Reduce<Product<float>>), {232, 8, {0, 1, 9}}},
  {MIDGE_KERNEL(Reduce<QuantizedProduct<int16_t>>), {230, 1154, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedProduct<int8_t>>), {230, 1122, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int16_t>>), {109, 612, {}}},
  {MIDGE_KERNEL(Reduce<QuantizedSum<int8_t>>), {82, 698, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<float>>), {248, 8, {2}}},
  {MIDGE_KERNEL(Reduce<Smallest<int16_t>>), {204, 0, {}}},
  {MIDGE_KERNEL(Reduce<Smallest<int8_t>>), {68, 532, {7, 12}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 2 && number(p.shape.sizes[0]) <= 1, Reduce<Sum<float>>), {57, 0, {0, 1, 3}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 2, Reduce<Sum<float>>), {156, 0, {0, 1, 3, 12}}},
  {MIDGE_KERNEL(Reduce<Sum<float>>), {272, 0, {0, 1, 3, 12}}},
  {MIDGE_KERNEL(Reduce<Truth<Largest<uint8_t>>>), {110, 0, {}}},
  {MIDGE_KERNEL(Reduce<Truth<Smallest<uint8_t>>>), {113, 0, {}}},
  {MIDGE_KERNEL(Reject<int16_t>), {36, 0, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int16_t>>), {68, 560, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FixedPointBlend<int8_t>>), {68, 388, {}}},
  {MIDGE_KERNEL(ResizeBilinear<FloatBlend<float>>), {66, 622, {0, 1, 3, 5, 8, 9, 13, 26}}},
  {MIDGE_KERNEL_IF(number(p.channels) <= 8, ResizeNearest), {312, 8, {0, 1, 3, 5, 8, 9, 12, 26}}},
  {MIDGE_KERNEL(ResizeNearest), {272, 8, {0, 1, 3, 5, 8, 9, 12, 26}}},
  {MIDGE_KERNEL_IF(number(p.sizes[0]) <= 4, Select<uint32_t>), {181, 0, {14}}},
  {MIDGE_KERNEL(Select<uint32_t>), {40, 0, {}}},
  {MIDGE_KERNEL(Select<uint8_t>), {181, 0, {14}}},
  {MIDGE_KERNEL(Softmax16), {46, 2818, {0, 1}}},
  {MIDGE_KERNEL_IF(number(p.depth) <= 8, SoftmaxFloat), {170, 8, {0, 1, 2, 3, 4, 5, 8, 9, 13, 15, 21, 22, 26, 27, 28}}},
  {MIDGE_KERNEL_IF(number(p.rows) <= 1, SoftmaxFloat), {151, 8, {0, 1, 2, 3, 4, 5, 8, 9, 13, 15, 21, 22, 26, 27, 28}}},
  {MIDGE_KERNEL(SoftmaxFloat), {204, 8, {0, 1, 2, 3, 4, 5, 8, 9, 13, 15, 21, 22, 26, 27, 28, 40}}},
  {MIDGE_KERNEL_IF(number(p.value) <= 0 && number(p.element_bytes) <= 2, SpaceToBatch), {312, 0, {7}}},
  {MIDGE_KERNEL_IF(number(p.value) <= 0, SpaceToBatch), {284, 0, {7, 12}}},
  {MIDGE_KERNEL(SpaceToBatch), {268, 0, {7}}},
  {MIDGE_KERNEL(SpliceRows), {58, 0, {12}}},
  {MIDGE_KERNEL(Store<uint32_t>), {20, 0, {}}},
  {MIDGE_KERNEL(Store<uint8_t>), {18, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<16>), {380, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 8, StridedCopy<1>), {59, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<1>), {59, 0, {12}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 4, StridedCopy<3>), {129, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.run_bytes) <= 8, StridedCopy<3>), {177, 0, {}}},
  {MIDGE_KERNEL(StridedCopy<3>), {155, 0, {12}}},
  {MIDGE_KERNEL(SubtractNoise), {184, 0, {}}},
  {MIDGE_KERNEL(TopK<float, int32_t>), {420, 0, {2, 8}}},
  {MIDGE_KERNEL(TopK<int8_t, int32_t>), {328, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<float>), {71, 0, {}}},
  {MIDGE_KERNEL(TransposeMatrices<int8_t>), {64, 0, {}}},
  {MIDGE_KERNEL(TriangleFilters), {276, 0, {}}},
  {MIDGE_KERNEL(Unary<Absolute<float>>), {41, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<float>, PlainFormat<int32_t>>>), {142, 8, {2, 8, 26}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<float>>>), {60, 0, {0, 1, 5}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int16_t>, PlainFormat<int32_t>>>), {36, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int32_t>>>), {8, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<int32_t>, PlainFormat<int8_t>>>), {30, 0, {}}},
  {MIDGE_KERNEL(Unary<Cast<PlainFormat<uint32_t>, PlainFormat<int32_t>>>), {26, 0, {}}},
  {MIDGE_KERNEL(Unary<Ceiling>), {51, 128, {0, 1, 3}}},
  {MIDGE_KERNEL(Unary<Cosine>), {52, 140, {0, 1, 3, 4, 5, 8, 9, 13, 15, 16, 19, 21, 22, 24, 26, 41, 42}}},
  {MIDGE_KERNEL(Unary<Dequantize<int8_t>>), {77, 8, {0, 1, 5, 9}}},
  {MIDGE_KERNEL(Unary<Elu>), {79, 0, {0, 1, 2, 3, 4, 5, 9, 13, 15, 21, 26, 43}}},
  {MIDGE_KERNEL(Unary<Exponential>), {52, 0, {0, 1, 3, 4, 5, 8, 9, 13, 15, 21, 22, 26, 27, 28}}},
  {MIDGE_KERNEL(Unary<Floor>), {51, 0, {0, 1, 3, 41}}},
  {MIDGE_KERNEL(Unary<Gelu>), {105, 1808, {0, 1, 3, 4, 5, 8, 9, 13, 15, 21, 22, 26, 27, 28, 40}}},
  {MIDGE_KERNEL(Unary<HardSwish>), {144, 8, {0, 1, 2, 3, 4, 8, 9}}},
  {MIDGE_KERNEL(Unary<LeakyRelu>), {87, 8, {0, 1, 8, 9}}},
  {MIDGE_KERNEL(Unary<Logarithm>), {49, 0, {0, 1, 3, 4, 5, 9, 13, 15, 16, 17, 19, 23, 32}}},
  {MIDGE_KERNEL(Unary<LogicalNot>), {30, 0, {}}},
  {MIDGE_KERNEL(Unary<Logistic16>), {188, 0, {33}}},
  {MIDGE_KERNEL(Unary<Logistic>), {88, 8, {0, 1, 3, 4, 5, 8, 9, 13, 15, 21, 22, 26, 27, 28}}},
  {MIDGE_KERNEL(Unary<Negate<float>>), {38, 0, {}}},
  {MIDGE_KERNEL(Unary<Quantize<int8_t>>), {201, 76, {0, 1, 2, 3, 4, 8, 26}}},
  {MIDGE_KERNEL(Unary<QuantizedFunction<int16_t, Absolute<int32_t>>>), {74, 0, {}}},
  {MIDGE_KERNEL(Unary<QuantizedLeakyRelu<int16_t>>), {68, 340, {}}},
  {MIDGE_KERNEL(Unary<QuantizedReciprocalSquareRoot<int16_t>>), {614, 0, {}}},
  {MIDGE_KERNEL(Unary<ReciprocalSquareRoot>), {68, 8, {0, 1, 3, 4, 15, 19, 20}}},
  {MIDGE_KERNEL(Unary<Relu>), {104, 8, {2, 8}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int16_t>>), {79, 0, {}}},
  {MIDGE_KERNEL(Unary<Rescale<int16_t, int8_t>>), {120, 0, {}}},
  {MIDGE_KERNEL(Unary<RescaleToInt32<int16_t>>), {202, 0, {}}},
  {MIDGE_KERNEL(Unary<RoundToEven>), {49, 300, {0, 1, 3, 13, 15}}},
  {MIDGE_KERNEL(Unary<Sign<float>>), {92, 0, {0, 1, 2, 5, 8}}},
  {MIDGE_KERNEL(Unary<Sine>), {50, 148, {0, 1, 3, 4, 5, 8, 9, 13, 15, 16, 19, 21, 22, 24, 26, 41, 42}}},
  {MIDGE_KERNEL(Unary<Square>), {56, 0, {0, 1, 9}}},
  {MIDGE_KERNEL(Unary<SquareRoot>), {49, 0, {0, 1, 3, 4, 15, 19, 20}}},
  {MIDGE_KERNEL(Unary<Tanh16>), {128, 0, {33}}},
  {MIDGE_KERNEL_IF(number(p.count) <= 16, Unary<Tanh>), {48, 8, {0, 1, 2, 3, 4, 5, 9, 13, 15, 21, 26, 28, 43, 44}}},
  {MIDGE_KERNEL(Unary<Tanh>), {51, 0, {0, 1, 2, 3, 4, 5, 9, 13, 15, 21, 26, 43, 44}}},
  {MIDGE_KERNEL(WindowFrames), {68, 0, {}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1 && number(p.window.y.stride) <= 1, riscv::Conv<ConvInt8>), {166, 0, {45}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, riscv::Conv<ConvInt8>), {176, 0, {7, 45, 46, 47}}},
  {MIDGE_KERNEL(riscv::Conv<ConvInt8>), {178, 0, {7, 45, 46, 47}}},
  {MIDGE_KERNEL(riscv::Conv<ConvUint8>), {182, 5816, {7, 47}}},
  {MIDGE_KERNEL(riscv::Depthwise), {134, 1944, {48}}},
  {MIDGE_KERNEL(riscv::Depthwise3x3), {132, 2002, {}}},
  {MIDGE_KERNEL(scalar::Add<-1>), {113, 1446, {14}}},
  {MIDGE_KERNEL(scalar::Add<1>), {111, 1444, {14}}},
  {MIDGE_KERNEL(drivers::AveragePool<scalar::WindowReducer>), {90, 816, {49}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvFloat32>), {158, 0, {0, 1, 2, 3, 8, 9, 50}}},
  {MIDGE_KERNEL(scalar::Conv<ConvFloat32>), {172, 1210, {0, 1, 2, 3, 5, 8, 9, 47, 50}}},
  {MIDGE_KERNEL_IF(number(p.window.x.kernel) <= 1, scalar::Conv<ConvInt16>), {168, 0, {51}}},
  {MIDGE_KERNEL(scalar::Conv<ConvInt16>), {179, 1206, {47, 51}}},
  {MIDGE_KERNEL(drivers::Dense<ConvFloat32, scalar::MatVec<ConvFloat32>>), {155, 304, {0, 1, 2, 3, 8, 9, 11, 52}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt16, scalar::MatVec<ConvInt16>>), {164, 340, {35, 53}}},
  {MIDGE_KERNEL(drivers::Dense<ConvInt8, riscv::MatVec>), {164, 262, {10, 48}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvFloat32, scalar::LineAdder<ConvFloat32, 4>>), {126, 1910, {0, 1, 2, 3, 8, 9, 52}}},
  {MIDGE_KERNEL(drivers::Depthwise<ConvInt16, scalar::LineAdder<ConvInt16, 4>>), {134, 1950, {53}}},
  {MIDGE_KERNEL(drivers::MaxPool<scalar::WindowReducer>), {91, 1092, {}}},
  {MIDGE_KERNEL_IF(number(p.shape.sizes[2]) <= 1, drivers::Mean<scalar::WindowReducer>), {118, 0, {49}}},
  {MIDGE_KERNEL(drivers::Mean<scalar::WindowReducer>), {152, 0, {49}}},
  {MIDGE_KERNEL(scalar::Multiply), {97, 300, {14}}},
  {MIDGE_KERNEL(drivers::PackedDense<scalar::DenseBlock<16>, riscv::MatVec>), {113, 1038, {10, 12, 48}}},
  {MIDGE_KERNEL(drivers::Softmax<int8_t, scalar::SoftmaxPasses>), {53, 1072, {0, 1}}},
};

// The interpreter has not been measured for this target.

inline const uint32_t kRoutines[] = {
  256, 76, 220, 1136, 880, 276, 444, 28, 220, 820,
  1666, 1310, 36, 1212, 172, 188, 116, 400, 4048, 140,
  280, 44, 44, 48, 236, 60, 112, 708, 44, 44,
  400, 44, 932, 512, 882, 1068, 482, 116, 3056, 770,
  248, 120, 4972, 1108, 300, 4300, 1266, 1098, 272, 404,
  2348, 2940, 110, 464,
};

inline const host::CodeSizes kSizes = {
  "rv32imc", 116, 5, kKernels, 0, {}, kRoutines};

}
// clang-format on
