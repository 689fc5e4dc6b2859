#pragma once

#include <stddef.h>

#include "midge/types/operator.h"
#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/micro/compatibility.h"
#include "tensorflow/lite/micro/kernels/ethosu.h"
#include "tensorflow/lite/micro/kernels/micro_ops.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace tflite {

class BuiltinDataAllocator;
class MicroInterpreter;

using TfLiteBridgeBuiltinParseFunction = TfLiteStatus (*)(const Operator*, ErrorReporter*,
                                                          BuiltinDataAllocator*, void**);

// The operators that an interpreter may use. Declare a MicroMutableOpResolver, which gives this its
// storage, or override both FindOp(). It may be destroyed as soon as the interpreter has been
// constructed.
class MicroOpResolver {
 public:
  virtual ~MicroOpResolver() { release_interpreters(); }
  MicroOpResolver(const MicroOpResolver&) = delete;
  MicroOpResolver& operator=(const MicroOpResolver&) = delete;

  // Null for an operator that was not added.
  virtual const TFLMRegistration* FindOp(BuiltinOperator op) const {
    return find(static_cast<int>(op));
  }
  virtual const TFLMRegistration* FindOp(const char* name) const { return find(name); }
  // Subclasses override this, but midge reads the options itself and never calls it.
  virtual TfLiteBridgeBuiltinParseFunction GetOpDataParser(BuiltinOperator /*op*/) const {
    return nullptr;
  }
  unsigned GetRegistrationLength() const { return count_; }

  // Each Add method fails if the resolver is full or has the operator already. The registration is
  // copied, but the name is not.
  TfLiteStatus AddCustom(const char* name, const TFLMRegistration* registration);
  TfLiteStatus AddCustom(const char* name, const TfLiteRegistration* registration) {
    const TFLMRegistration converted = *registration;
    return AddCustom(name, &converted);
  }
  TfLiteStatus AddBuiltin(BuiltinOperator op, const TFLMRegistration& registration,
                          int min_version = 1, int max_version = 1);

  // Those without an argument leave the support for users' kernels out of the firmware.
#define MIDGE_TFLM_BUILTIN(method, name, entry)                    \
  TfLiteStatus Add##method() { return add(Register_##name()); }    \
  TfLiteStatus Add##method(const TFLMRegistration& registration) { \
    return AddBuiltin(BuiltinOperator_##name, registration);       \
  }
#define MIDGE_TFLM_NAMED(method, name, entry) \
  TfLiteStatus Add##method() { return add(Register_##name()); }
#define MIDGE_TFLM_CUSTOM(method, name, entry) \
  TfLiteStatus Add##method() { return add(*Register_##name()); }
#define MIDGE_TFLM_SIGNAL(method, name, entry)                                \
  TfLiteStatus Add##method() { return add(*tflm_signal::Register_##name()); } \
  TfLiteStatus Add##method(const TFLMRegistration* registration) {            \
    return AddCustom("Signal" #method, registration);                         \
  }
#include "midge_tflm/methods.def"

  // Adds nothing unless Arm's core driver is linked, as in a TFLM built without Ethos-U support.
  TfLiteStatus AddEthosU();

  TF_LITE_REMOVE_VIRTUAL_DELETE

 protected:
  MicroOpResolver();
  MicroOpResolver(TFLMRegistration* slots, unsigned capacity, ErrorReporter* reporter)
      : slots_(slots), capacity_(capacity), reporter_(reporter) {}

  void copy(const MicroOpResolver& other);
  void add_all_operators();
  // Has the interpreters that still wait for operators take what there is now.
  void release_interpreters() const;

 private:
  friend class MicroInterpreter;

  TfLiteStatus add(const TFLMRegistration& registration);
  const TFLMRegistration* find(midge::OperatorId id) const;
  const TFLMRegistration* find_added(midge::OperatorId id) const;

  TFLMRegistration* slots_;
  unsigned capacity_;
  unsigned count_ = 0;
  ErrorReporter* reporter_;
  const TFLMRegistration* all_operators_ = nullptr;
  midge::Status (*prepare_user_kernel_)(midge::Node& node) = nullptr;
  mutable MicroInterpreter* first_waiting_ = nullptr;
};

// Sets `registration` to the resolver's for an operator code, or to null with an error.
TfLiteStatus GetRegistrationFromOpCode(const OperatorCode* code, const MicroOpResolver& resolver,
                                       const TFLMRegistration** registration);

}  // namespace tflite
