// RV32 runs the plain C++ kernels, with tiles that fill its 31 registers.
#pragma once

#include "midge/kernels/scalar/conv.h"
#include "midge/kernels/scalar/dense.h"
#include "midge/kernels/scalar/depthwise.h"

namespace midge::riscv {

template <class Types>
struct Conv : scalar::PatchConv<scalar::TileCore<Types, 3, 4, 8>> {
  static constexpr Isa kIsa = Isa::kRiscV;

  static bool accepts(const ConvParams<typename Types::Value>& p,
                      const ConvConstants<Types>& constants) {
    return constants.known && !scalar::Dense<Types>::accepts(p, constants);
  }
};

struct Dense : scalar::Dense<ConvInt8, 8> {
  static constexpr Isa kIsa = Isa::kRiscV;
};

}  // namespace midge::riscv
