#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/core/c/common.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace tflite {

// Says which kernel runs each operator. It is only used while an interpreter is built.
class OpResolver {
 public:
  virtual ~OpResolver() = default;
  // These give null for an operator that has no kernel here.
  virtual const TfLiteRegistration* FindOp(BuiltinOperator op, int version) const = 0;
  virtual const TfLiteRegistration* FindOp(const char* name, int version) const = 0;
};

// It copies each registration and each name. A later one takes the place of an earlier one.
class MutableOpResolver : public OpResolver {
 public:
  const TfLiteRegistration* FindOp(BuiltinOperator op, int version) const override;
  const TfLiteRegistration* FindOp(const char* name, int version) const override;

  void AddBuiltin(BuiltinOperator op, const TfLiteRegistration* registration, int version = 1) {
    AddBuiltin(op, registration, version, version);
  }
  void AddBuiltin(BuiltinOperator op, const TfLiteRegistration* registration, int min_version,
                  int max_version);
  void AddCustom(const char* name, const TfLiteRegistration* registration, int version = 1) {
    AddCustom(name, registration, version, version);
  }
  void AddCustom(const char* name, const TfLiteRegistration* registration, int min_version,
                 int max_version);
  void AddAll(const MutableOpResolver& other);

 protected:
  // Which of midge's kernels it has, for every version of every operator that was not added.
  enum class OwnKernels { kNone, kFastest, kPortable };
  OwnKernels own_kernels_ = OwnKernels::kNone;

 private:
  struct Custom {
    std::shared_ptr<std::string> name;  // The registration points to it, in a copy of this too.
    TfLiteRegistration registration;
  };

  std::map<std::pair<BuiltinOperator, int>, TfLiteRegistration> builtins_;
  std::map<std::pair<std::string, int>, Custom> customs_;
};

}  // namespace tflite
