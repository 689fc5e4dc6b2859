// A step is one call of a kernel. A load turns each operator into any number of them, and an
// invocation walks their list.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/limits.h"
#include "midge/base/meta.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/core/kernel.h"
#include "midge/loader/ref.h"
#include "midge/loader/reflection.h"

// Only under an operating system can there be threads to divide a step among.
#if defined(__linux__) || defined(__APPLE__) || defined(_WIN32) || defined(__unix__)
#define MIDGE_DIVIDES_WORK 1
#else
#define MIDGE_DIVIDES_WORK 0
#endif

namespace midge {

struct OperandUse {
  uint8_t alignment;
  bool written;
};

// What kernel.h says of dividing a kernel's work, with the type erased.
struct DividedKernel {
  Division (*division)(const void* params);
  // `scratch`, unless null, takes the place of the last operand.
  void (*run_part)(const void* params, Part part, const AddressMap& addresses, const Ref* operands,
                   void* scratch);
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
#if MIDGE_DIVIDES_WORK
  const DividedKernel* divided = nullptr;  // Null if its work does not divide.
#endif
};

// Is offered each step of a load whose kernel divides. It returns that kernel, or one with the same
// operands to take its place.
class WorkSharer {
 public:
  virtual const KernelInfo& share(const KernelInfo& kernel, const void* params) = 0;

 protected:
  ~WorkSharer() = default;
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
  static const Step& of(const void* params) { return static_cast<const Step*>(params)[-1]; }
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
template <class Kernel>
int32_t erased_output_lead(const void* params, int operand) {
  return Kernel::output_lead(*static_cast<const typename Kernel::Params*>(params), operand);
}
template <class Kernel, class = decltype(&Kernel::output_lead)>
constexpr OutputLead output_lead_of(int /*preferred*/) {
  return &erased_output_lead<Kernel>;
}
template <class Kernel>
constexpr OutputLead output_lead_of(char /*fallback*/) {
  return nullptr;
}

template <class Kernel, class Params, class... Element>
struct ErasedParts {
  static Division division(const void* params) {
    return Kernel::division(*static_cast<const Params*>(params));
  }

  template <size_t... kIndex>
  static void call(const Params& params, Part part, const AddressMap& addresses,
                   const Ref* operands, void* scratch, Indices<kIndex...> /*order*/) {
    void* all[] = {locate(addresses, operands[kIndex])...};
    if (scratch != nullptr) all[sizeof...(kIndex) - 1] = scratch;
    Kernel::template run_part<Kernel>(params, part, static_cast<Element*>(all[kIndex])...);
  }

  static void run_part(const void* params, Part part, const AddressMap& addresses,
                       const Ref* operands, void* scratch) {
    call(*static_cast<const Params*>(params), part, addresses, operands, scratch,
         IndicesBelow<sizeof...(Element)>());
  }

  static inline constexpr DividedKernel kInfo = {&division, &run_part};
};

template <class Kernel, class = void>
constexpr bool kDivides = false;
template <class Kernel>
inline constexpr bool kDivides<Kernel, decltype(void(&Kernel::division))> = true;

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

  static inline constexpr OperandUse kUses[sizeof...(Element) + 1] = {kUseOf<Element>...};

  static constexpr KernelInfo describe() {
    KernelInfo info = {
        run_if_built(), output_lead_of<Kernel>(0), reflect<Kernel, kIsa, Result, Element...>(),
        kUses,          sizeof...(Element),        sizeof(Params)};
#if MIDGE_DIVIDES_WORK
    if constexpr (kBuiltIsas.has(kIsa) && kDivides<Kernel>) {
      info.divided = &ErasedParts<Kernel, Params, Element...>::kInfo;
    }
#endif
    return info;
  }
  static inline constexpr KernelInfo kInfo = describe();
};

}  // namespace detail

// One object for each kernel, so its address identifies the kernel.
template <class Kernel>
constexpr const KernelInfo& kernel_info() {
  return detail::Erased<Kernel>::kInfo;
}

}  // namespace midge
