// Chooses among the convolution kernels of all targets, for a load and for the compiler.
#pragma once

#include "midge/kernels/conv.h"
#include "midge/loader/step.h"

namespace midge {

// A microcontroller has no RAM for a second copy of the weights, so its firmware leaves out the
// kernels that would need one, and Kernels::kPacked means Kernels::kTuned there.
#if defined(MIDGE_REFLECTION) || MIDGE_BUILDS_X86 || MIDGE_BUILDS_NEON
constexpr bool kPacksAtLoad = true;
#else
constexpr bool kPacksAtLoad = false;
#endif

// A ConvKernel with its type erased.
template <class Types>
struct ConvVariant {
  using Params = ConvParams<typename Types::Value>;

  const KernelInfo* kernel;
  bool packs_weights;
  int64_t (*table_bytes)(const Params& p);
  void (*pack)(const Params& p, const ConvConstants<Types>& constants, void* table);
  int64_t (*scratch_bytes)(const Params& p);
};

template <class Kernel, class Types>
constexpr ConvVariant<Types> kConvVariant = {&kernel_info<Kernel>(), Kernel::kPacksWeights,
                                             &Kernel::table_bytes, &Kernel::pack,
                                             &Kernel::scratch_bytes};

// The best kernel for a layer. Portable is a Conv or a Depthwise of one of the contract's Types.
template <class Portable, class Types>
const ConvVariant<Types>& choose_conv_kernel(IsaSet isas, bool may_pack,
                                             const ConvParams<typename Types::Value>& params,
                                             const ConvConstants<Types>& constants);

}  // namespace midge
