// The kernels for the Arm DSP extension (Cortex-M4, M7, M33).
#pragma once

#include "midge/kernels/arm_dsp/arithmetic.h"
#include "midge/kernels/arm_dsp/conv.h"
#include "midge/kernels/arm_dsp/dense.h"
#include "midge/kernels/arm_dsp/depthwise.h"
#include "midge/kernels/arm_dsp/depthwise_3x3.h"
#include "midge/kernels/arm_dsp/mat_vec.h"
#include "midge/kernels/arm_dsp/packed_conv.h"
#include "midge/kernels/arm_dsp/packed_dense.h"
#include "midge/kernels/arm_dsp/pool.h"
#include "midge/kernels/conv.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt8>, Isa::kArmDsp>
    : KernelList<arm_dsp::PackedDense, arm_dsp::PackedConv, arm_dsp::Dense, arm_dsp::PairConv> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kArmDsp>
    : KernelList<arm_dsp::PackedDepthwise3x3, arm_dsp::Depthwise3x3, arm_dsp::TapDepthwise,
                 arm_dsp::MultipliedDepthwise> {};

template <>
struct Variants<MatVec<ConvInt8>, Isa::kArmDsp> : KernelList<arm_dsp::MatVecInt8> {};

template <>
struct Variants<Binary<QuantizedAdd<int8_t>>, Isa::kArmDsp> : KernelList<arm_dsp::AddInt8> {};

template <>
struct Variants<Binary<QuantizedMultiply<int8_t>>, Isa::kArmDsp>
    : KernelList<arm_dsp::MultiplyInt8> {};

template <>
struct Variants<AveragePool<int8_t>, Isa::kArmDsp> : KernelList<arm_dsp::AveragePoolInt8> {};

template <>
struct Variants<MaxPool<int8_t>, Isa::kArmDsp> : KernelList<arm_dsp::MaxPoolInt8> {};

template <>
struct Variants<Reduce<QuantizedSum<int8_t>>, Isa::kArmDsp> : KernelList<arm_dsp::SumInt8> {};

}  // namespace midge
