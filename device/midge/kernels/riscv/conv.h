// RV32 runs the plain C++ kernels, with tiles that fill its 31 registers.
#pragma once

#include "midge/kernels/scalar/conv.h"
#include "midge/kernels/scalar/depthwise.h"
#include "midge/kernels/scalar/depthwise_3x3.h"
#include "midge/kernels/scalar/mat_vec.h"

namespace midge::riscv {

struct MatVec : scalar::MatVec<ConvInt8, 8> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

template <class Types>
struct Conv : scalar::PatchConv<scalar::TileCore<Types, 3, 4, 8>> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

struct Depthwise3x3 : scalar::Depthwise3x3<ConvInt8> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

struct Depthwise : scalar::Depthwise<ConvInt8, scalar::LineAdder<ConvInt8, 8>> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

}  // namespace midge::riscv
