#include "reports/check/code_sizes/code_sizes.h"

namespace midge::measured {

// A field of Params may also be a bool or an enum.
template <class T>
int64_t number(T field) {
  return static_cast<int64_t>(field);
}

}  // namespace midge::measured

// kernel_info<K>() would serve as the key too, but would compile every kernel's run() here.
#define MIDGE_KERNEL(...) &type_signature<__VA_ARGS__>, nullptr
#define MIDGE_KERNEL_IF(condition, ...)                                                         \
  &type_signature<__VA_ARGS__>, [](const host::ProgramStep& step, [[maybe_unused]] int steps) { \
    [[maybe_unused]] const auto& p = step.params<__VA_ARGS__::Params>();                        \
    return condition;                                                                           \
  }

#include "reports/check/code_sizes/cortex_m0plus.h"
#include "reports/check/code_sizes/cortex_m4.h"
#include "reports/check/code_sizes/cortex_m55.h"
#include "reports/check/code_sizes/generic.h"
#include "reports/check/code_sizes/rv32imc.h"

namespace midge::host {

Span<const CodeSizes* const> measured_code_sizes() {
  static const CodeSizes* const kAll[] = {
      &measured::generic::kSizes, &measured::cortex_m0plus::kSizes, &measured::cortex_m4::kSizes,
      &measured::cortex_m55::kSizes, &measured::rv32imc::kSizes};
  return kAll;
}

}  // namespace midge::host
