// A TFLMRegistration has no field for midge's entries, and adding one would upset the programs that
// initialise it. So that of a midge operator is marked by its `invoke`, and its `init` gives them.
#pragma once

#include "midge/loader/requirement.h"
#include "midge/types/operator.h"
#include "midge/types/span.h"
#include "tensorflow/lite/micro/micro_common.h"

namespace midge::tflm {

struct Entries {
  Span<const Operator> (*get)();
};

// Only a kernel that wraps one of midge's calls this, and is told that it cannot.
TfLiteStatus invoke_midge_operator(TfLiteContext* context, TfLiteNode* node);

template <Span<const Operator> (*kGet)()>
void* give_entries(TfLiteContext* /*context*/, const char* /*options*/, size_t /*length*/) {
  static constexpr Entries kEntries = {kGet};
  return const_cast<Entries*>(&kEntries);
}

template <Span<const Operator> (*kGet)()>
constexpr TFLMRegistration registration_of(OperatorId id) {
  return {give_entries<kGet>, nullptr, nullptr, invoke_midge_operator, nullptr, id.code,
          id.custom_name};
}

inline bool is_user_kernel(const TFLMRegistration& registration) {
  return registration.invoke != invoke_midge_operator;
}

inline Span<const Operator> entries_of(const TFLMRegistration& registration) {
  return static_cast<const Entries*>(registration.init(nullptr, nullptr, 0))->get();
}

inline OperatorId id_of(const TFLMRegistration& registration) {
  if (registration.custom_name != nullptr) return registration.custom_name;
  return static_cast<int>(registration.builtin_code);
}

// Whether `registration`, which may be null, runs the operator in that scheme.
inline bool meets(const TFLMRegistration* registration, Requirement needed) {
  return registration != nullptr && (is_user_kernel(*registration) ||
                                     find_operator(entries_of(*registration), needed) != nullptr);
}

}  // namespace midge::tflm
