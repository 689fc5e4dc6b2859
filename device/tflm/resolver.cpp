#include "message.h"
#include "midge/operators.h"
#include "registration.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/schema/schema_utils.h"
#include "user_layer.h"

namespace tflite {

using midge::TextWriter;
using midge::tflm::id_of;
using midge::tflm::report;

// For a subclass, whose FindOp() may give kernels of its own.
MicroOpResolver::MicroOpResolver() : MicroOpResolver(nullptr, 0, nullptr) {
  prepare_user_kernel_ = midge::tflm::UserLayer::prepare;
}

const TFLMRegistration* MicroOpResolver::find_added(midge::OperatorId id) const {
  for (unsigned i = 0; i < count_; ++i) {
    if (midge::compare(id_of(slots_[i]), id) == 0) return &slots_[i];
  }
  return nullptr;
}

const TFLMRegistration* MicroOpResolver::find(midge::OperatorId id) const {
  const TFLMRegistration* added = find_added(id);
  if (added != nullptr || all_operators_ == nullptr) return added;
  for (const midge::Operator& entry : midge::tflm::entries_of(*all_operators_)) {
    if (midge::compare(entry.id, id) == 0) return all_operators_;
  }
  return nullptr;
}

TfLiteStatus MicroOpResolver::add(const TFLMRegistration& registration) {
  const bool is_repeat = find_added(id_of(registration)) != nullptr;
  if (registration.invoke != nullptr && !is_repeat && count_ < capacity_) {
    slots_[count_++] = registration;
    return kTfLiteOk;
  }
  report(reporter_, [&](TextWriter& out) {
    out << midge::operator_name(id_of(registration)) << " was not added: ";
    if (is_repeat) {
      out << "the resolver has it already. Remove one of the two calls.\n";
    } else if (registration.invoke == nullptr) {
      out << "its registration needs an invoke function.\n";
    } else {
      out << "the resolver is full. Raise the " << static_cast<int32_t>(capacity_)
          << " in its MicroMutableOpResolver<>.\n";
    }
  });
  return kTfLiteError;
}

TfLiteStatus MicroOpResolver::AddCustom(const char* name, const TFLMRegistration* registration) {
  TFLMRegistration named = registration != nullptr ? *registration : TFLMRegistration();
  named.builtin_code = BuiltinOperator_CUSTOM;
  named.custom_name = name;
  prepare_user_kernel_ = midge::tflm::UserLayer::prepare;
  return add(named);
}

TfLiteStatus MicroOpResolver::AddBuiltin(BuiltinOperator op, const TFLMRegistration& registration,
                                         int /*min_version*/, int /*max_version*/) {
  TFLMRegistration numbered = registration;
  numbered.builtin_code = op;
  numbered.custom_name = nullptr;
  prepare_user_kernel_ = midge::tflm::UserLayer::prepare;
  return add(numbered);
}

void MicroOpResolver::add_all_operators() {
  static constexpr TFLMRegistration kAll = midge::tflm::registration_of<midge::all_operators>(-1);
  all_operators_ = &kAll;
  AddEthosU();  // In place of midge's own entry, which does not know the external context.
}

void MicroOpResolver::copy(const MicroOpResolver& other) {
  for (count_ = 0; count_ < other.count_; ++count_) slots_[count_] = other.slots_[count_];
  reporter_ = other.reporter_;
  all_operators_ = other.all_operators_;
  prepare_user_kernel_ = other.prepare_user_kernel_;
}

void MicroOpResolver::release_interpreters() const {
  while (first_waiting_ != nullptr) {
    MicroInterpreter& interpreter = *first_waiting_;
    interpreter.stop_waiting();
    interpreter.failed_ = !interpreter.take_operators(*this);
  }
}

TfLiteStatus GetRegistrationFromOpCode(const OperatorCode* code, const MicroOpResolver& resolver,
                                       const TFLMRegistration** registration) {
  const BuiltinOperator op = GetBuiltinCode(code);
  if (op == BuiltinOperator_CUSTOM) {
    const auto* name = code->custom_code();
    *registration = name != nullptr ? resolver.FindOp(name->c_str()) : nullptr;
  } else {
    *registration = resolver.FindOp(op);
  }
  return *registration != nullptr ? kTfLiteOk : kTfLiteError;
}

}  // namespace tflite
