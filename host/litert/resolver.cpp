#include "litert/engine/kernels.h"
#include "midge/loader/requirement.h"
#include "midge/operators.h"
#include "tensorflow/lite/mutable_op_resolver.h"

namespace tflite {

using midge::Kernels;
using midge::litert::own_registration;
using midge::litert::trusted_copy;

const TfLiteRegistration* MutableOpResolver::FindOp(BuiltinOperator op, int version) const {
  if (const auto added = builtins_.find({op, version}); added != builtins_.end())
    return &added->second;
  if (own_kernels_ == OwnKernels::kNone) return nullptr;
  return own_registration(
      op, own_kernels_ == OwnKernels::kPortable ? Kernels::kPortable : Kernels::kPacked);
}

const TfLiteRegistration* MutableOpResolver::FindOp(const char* name, int version) const {
  if (name == nullptr) return nullptr;
  if (const auto added = customs_.find({name, version}); added != customs_.end())
    return &added->second.registration;
  for (const midge::Operator& own : midge::all_operators()) {
    if (midge::compare(own.id, name) == 0)
      return MutableOpResolver::FindOp(BuiltinOperator_CUSTOM, version);
  }
  return nullptr;
}

void MutableOpResolver::AddBuiltin(BuiltinOperator op, const TfLiteRegistration* registration,
                                   int min_version, int max_version) {
  if (registration == nullptr) return;
  TfLiteRegistration copy = trusted_copy(registration);
  copy.builtin_code = op;
  copy.custom_name = nullptr;
  for (copy.version = min_version; copy.version <= max_version; ++copy.version)
    builtins_[{op, copy.version}] = copy;
}

void MutableOpResolver::AddCustom(const char* name, const TfLiteRegistration* registration,
                                  int min_version, int max_version) {
  if (name == nullptr || registration == nullptr) return;
  Custom custom = {std::make_shared<std::string>(name), trusted_copy(registration)};
  TfLiteRegistration& copy = custom.registration;
  copy.builtin_code = BuiltinOperator_CUSTOM;
  copy.custom_name = custom.name->c_str();
  for (copy.version = min_version; copy.version <= max_version; ++copy.version)
    customs_[{name, copy.version}] = custom;
}

void MutableOpResolver::AddAll(const MutableOpResolver& other) {
  if (&other == this) return;
  if (other.own_kernels_ != OwnKernels::kNone) {
    own_kernels_ = other.own_kernels_;
    builtins_.clear();
  }
  for (const auto& [key, registration] : other.builtins_) builtins_[key] = registration;
  for (const auto& [key, custom] : other.customs_) customs_[key] = custom;
}

}  // namespace tflite
