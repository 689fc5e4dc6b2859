// RV32 runs the plain C++ kernels, with tiles that fill its 31 registers.
#pragma once

#include "midge/kernels/targets/scalar/conv.h"
#include "midge/kernels/targets/scalar/line_adder.h"
#include "midge/kernels/targets/scalar/mat_vec.h"
#include "midge/kernels/targets/scalar/slider.h"

namespace midge::riscv {

struct MatVec : scalar::MatVec<ConvInt8, 8> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

template <class Types>
struct Conv : drivers::PatchConv<scalar::TileCore<Types, 3, 4, 8>> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

struct Depthwise3x3 : scalar::Depthwise3x3<ConvInt8> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

struct Depthwise : drivers::Depthwise<ConvInt8, scalar::LineAdder<ConvInt8, 8>> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

MIDGE_HEADER_OF(MatVec, Conv, Depthwise3x3, Depthwise)

}  // namespace midge::riscv
