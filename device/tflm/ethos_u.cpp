// The ethos-u operator, with the external context as the driver's user argument.
#include "midge/ops/npu/ethos_u.h"

#include "midge/loader/loader.h"
#include "midge/operators.h"
#include "registration.h"
#include "tensorflow/lite/micro/kernels/ethosu.h"
#include "tensorflow/lite/micro/micro_op_resolver.h"
#include "user_layer.h"

namespace midge::tflm {

Status prepare_ethos_u(Node& node) {
  const auto& options = static_cast<const OptionsWithContext&>(node.loader().request().options);
  return lower_ethos_u(node, {&options.context->external_context_});
}

namespace {

constexpr Operator kEntry = {ops::ethos_u.id, prepare_ethos_u, Scheme::kAny};

Span<const Operator> entries() { return {&kEntry, 1}; }

constexpr TFLMRegistration kRegistration = registration_of<entries>(kEntry.id);

}  // namespace
}  // namespace midge::tflm

namespace tflite {

TFLMRegistration* Register_ETHOSU() {
  return midge::EthosU::has_driver() ? const_cast<TFLMRegistration*>(&midge::tflm::kRegistration)
                                     : nullptr;
}

const char* GetString_ETHOSU() { return midge::ops::ethos_u.id.custom_name; }

// Programs for many chips call this, and may have left no room for it where TFLM adds nothing.
TfLiteStatus MicroOpResolver::AddEthosU() {
  const TFLMRegistration* registration = Register_ETHOSU();
  const bool has_it_with_all =
      all_operators_ != nullptr && find_added(midge::ops::ethos_u.id) != nullptr;
  return registration == nullptr || has_it_with_all ? kTfLiteOk : add(*registration);
}

}  // namespace tflite
