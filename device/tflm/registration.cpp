// The Register_ functions. With --gc-sections, firmware keeps only the entries of those it calls.
#include "registration.h"

#include "midge/operators.h"
#include "tensorflow/lite/micro/kernels/micro_ops.h"

namespace midge::tflm {
namespace {

#define MIDGE_LIST_ENTRY(id, name, suffix) ops::name##_##suffix,
#define MIDGE_TYPED(id, name, source, ...)                 \
  [[maybe_unused]] constexpr Operator entries_##name[] = { \
      MIDGE_FOR_EACH(MIDGE_LIST_ENTRY, id, name, __VA_ARGS__)};
#define MIDGE_UNTYPED(id, name, source) \
  [[maybe_unused]] constexpr Operator entries_##name[] = {ops::name};
#include "midge/operators.def"

template <class Array, Array& kEntries>
Span<const Operator> all_of() {
  return kEntries;
}
template <class Array, Array& kEntries>
constexpr TFLMRegistration kForAllSchemes =
    registration_of<all_of<Array, kEntries>>(kEntries[0].id);

template <const Operator& kEntry>
Span<const Operator> only() {
  return {&kEntry, 1};
}
template <const Operator& kEntry>
constexpr TFLMRegistration kForOneScheme = registration_of<only<kEntry>>(kEntry.id);

// TFLM's signatures lack the const, but no one writes through them.
TFLMRegistration* pointer_to(const TFLMRegistration& registration) {
  return const_cast<TFLMRegistration*>(&registration);
}

}  // namespace

TfLiteStatus invoke_midge_operator(TfLiteContext* context, TfLiteNode* /*node*/) {
  TF_LITE_KERNEL_LOG(context, "A kernel cannot call one of midge's. Register midge's unchanged.");
  return kTfLiteError;
}

}  // namespace midge::tflm

namespace tflite {

using midge::tflm::kForAllSchemes;
using midge::tflm::kForOneScheme;
using midge::tflm::pointer_to;

// NOLINTBEGIN(bugprone-macro-parentheses): these are definitions, not products.
#define MIDGE_FOR_ALL_SCHEMES(entry) \
  kForAllSchemes<decltype(midge::tflm::entries_##entry), midge::tflm::entries_##entry>
#define MIDGE_TFLM_BUILTIN(method, name, entry) \
  TFLMRegistration Register_##name() { return MIDGE_FOR_ALL_SCHEMES(entry); }
#define MIDGE_TFLM_NAMED MIDGE_TFLM_BUILTIN
#define MIDGE_TFLM_CUSTOM(method, name, entry) \
  TFLMRegistration* Register_##name() { return pointer_to(MIDGE_FOR_ALL_SCHEMES(entry)); }
#define MIDGE_TFLM_SIGNAL(method, name, entry)       \
  TFLMRegistration* tflm_signal::Register_##name() { \
    return pointer_to(MIDGE_FOR_ALL_SCHEMES(entry)); \
  }
#define MIDGE_TFLM_TYPED(name, entry) \
  TFLMRegistration Register_##name() { return kForOneScheme<midge::ops::entry>; }
#define MIDGE_TFLM_TYPED_SIGNAL(name, entry)             \
  TFLMRegistration* tflm_signal::Register_##name() {     \
    return pointer_to(kForOneScheme<midge::ops::entry>); \
  }
// NOLINTEND(bugprone-macro-parentheses)
#include "midge_tflm/methods.def"

}  // namespace tflite
