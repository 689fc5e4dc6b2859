// A step is one call of a kernel. A load turns each operator into any number of them, and an
// invocation walks their list.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/limits.h"
#include "midge/base/meta.h"
#include "midge/base/numeric.h"
#include "midge/kernels/isa.h"
#include "midge/kernels/kernel.h"
#include "midge/loader/ref.h"
#include "midge/loader/reflection.h"

namespace midge {

struct OperandUse {
  uint8_t alignment;
  bool written;
};

// A kernel with its type erased.
struct KernelInfo {
  // Null if this build can only plan for the kernel's instruction set.
  Outcome (*run)(const void* params, const AddressMap& addresses, const Ref* operands);
  int32_t (*output_lead)(const void* params, int operand);  // May be null.
  const KernelReflection* reflection;                       // Null unless built for host tools.
  const OperandUse* operands;
  uint16_t operand_count;
  uint16_t params_bytes;
};

// Chooses among the variants of one kernel.
using Tune = const KernelInfo& (*)(IsaSet isas, const void* params);

// In the arena, the kernel's Params follow this, and then a Ref for each operand.
struct alignas(8) Step {
  static constexpr int32_t kNoLayer = kMaxOperators - 1;

  alignas(8) const KernelInfo* kernel;
  alignas(8) Ref next;
  uint32_t subgraph : 12;
  uint32_t layer : 20;

  static uint32_t bytes_for(const KernelInfo& info) {
    return sizeof(Step) + operands_offset(info) + info.operand_count * sizeof(Ref);
  }
  void* params() { return this + 1; }
  Ref* operands() {
    return reinterpret_cast<Ref*>(static_cast<char*>(params()) + operands_offset(*kernel));
  }

 private:
  static uint32_t operands_offset(const KernelInfo& info) { return (info.params_bytes + 3U) & ~3U; }
};
static_assert(sizeof(Step) == 16, "an arena must be the same size on every target");

namespace detail {

// One copy serves every operand of every kernel.
MIDGE_NOINLINE inline void* locate(const AddressMap& addresses, Ref ref) {
  return addresses.at<void>(ref);
}

template <class T>
constexpr OperandUse kUseOf = {alignof(Conditional<kIsSame<T, void>, char, T>), true};
template <class T>
inline constexpr OperandUse kUseOf<const T> = {kUseOf<T>.alignment, false};

template <class Kernel>
constexpr auto isa_of(int /*preferred*/) -> decltype(Isa{Kernel::kIsa}) {
  return Kernel::kIsa;
}
template <class Kernel>
constexpr Isa isa_of(char /*fallback*/) {
  return Isa::kPortable;
}

using OutputLead = int32_t (*)(const void*, int);
template <class Kernel, class = decltype(&Kernel::output_lead)>
constexpr OutputLead output_lead_of(int /*preferred*/) {
  return [](const void* params, int operand) -> int32_t {
    return Kernel::output_lead(*static_cast<const typename Kernel::Params*>(params), operand);
  };
}
template <class Kernel>
constexpr OutputLead output_lead_of(char /*fallback*/) {
  return nullptr;
}

template <class Kernel, class Run = decltype(&Kernel::run)>
struct Erased;

template <class Kernel, class Result, class Params, class... Element>
struct Erased<Kernel, Result (*)(const Params&, Element*...)> {
  static_assert(__is_trivially_copyable(Params) && alignof(Params) <= 8, "Params is plain data");
  static constexpr Isa kIsa = isa_of<Kernel>(0);

  template <size_t... kIndex>
  static Result call(const Params& params, [[maybe_unused]] const AddressMap& addresses,
                     [[maybe_unused]] const Ref* operands, Indices<kIndex...> /*order*/) {
    return Kernel::run(params, static_cast<Element*>(locate(addresses, operands[kIndex]))...);
  }

  static Outcome run(const void* erased, const AddressMap& addresses, const Ref* operands) {
    const Params& params = *static_cast<const Params*>(erased);
    if constexpr (kIsSame<Result, void>) {
      call(params, addresses, operands, IndicesBelow<sizeof...(Element)>());
      return Outcome::kDone;
    } else {
      return call(params, addresses, operands, IndicesBelow<sizeof...(Element)>());
    }
  }

  static constexpr decltype(KernelInfo::run) run_if_built() {
    if constexpr (kBuiltIsas.has(kIsa)) {
      return &run;
    } else {
      return nullptr;
    }
  }

  static constexpr OperandUse kUses[sizeof...(Element) + 1] = {kUseOf<Element>...};
  static constexpr KernelInfo kInfo = {
      run_if_built(), output_lead_of<Kernel>(0), reflect<Kernel, kIsa, Result, Element...>(),
      kUses,          sizeof...(Element),        sizeof(Params)};
};

}  // namespace detail

// One object for each kernel, so its address identifies the kernel.
template <class Kernel>
constexpr const KernelInfo& kernel_info() {
  return detail::Erased<Kernel>::kInfo;
}

}  // namespace midge
