// The kernels for the Arm DSP extension (Cortex-M4, M7, M33).
#pragma once

#include "midge/kernels/arm_dsp/conv.h"
#include "midge/kernels/arm_dsp/dense.h"
#include "midge/kernels/arm_dsp/depthwise.h"
#include "midge/kernels/arm_dsp/packed_conv.h"
#include "midge/kernels/arm_dsp/packed_dense.h"
#include "midge/kernels/conv.h"
#include "midge/kernels/variant_list.h"

namespace midge {

template <>
struct Variants<Conv<ConvInt8>, Isa::kArmDsp>
    : KernelList<arm_dsp::PackedDense, arm_dsp::PackedConv, arm_dsp::Dense, arm_dsp::PairConv> {};

template <>
struct Variants<Depthwise<ConvInt8>, Isa::kArmDsp>
    : KernelList<arm_dsp::TapDepthwise, arm_dsp::MultipliedDepthwise> {};

}  // namespace midge
