// How a target offers tuned variants of a portable kernel.
//
// A variant has the Params and the run() of its portable kernel, and gives the same integers. It
// also has `kIsa`, and `accepts()`, which says which Params it handles. All but run() is free of
// intrinsics and compiles everywhere, so that the host can plan for any target; run() is declared
// everywhere and defined where MIDGE_BUILDS_<ISA> is set.
#pragma once

#include "midge/kernels/core/isa.h"

namespace midge {

template <class... Kernel>
struct KernelList {
  static constexpr bool kEndsSearch = false;
};

// A list that leaves little to the instruction sets after its own. It keeps their variants out of
// the firmware.
template <class... Kernel>
struct LastKernelList : KernelList<Kernel...> {
  static constexpr bool kEndsSearch = true;
};

// Each target's variants.h specialises this, best variant first.
template <class Portable, Isa kIsa>
struct Variants : KernelList<> {};

}  // namespace midge
