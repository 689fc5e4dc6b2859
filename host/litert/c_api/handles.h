// What the handles of the C interface point to.
#pragma once

#include <memory>
#include <vector>

#include "tensorflow/lite/core/c/c_api_experimental.h"
#include "tensorflow/lite/core/interpreter_builder.h"

namespace midge::litert {

// Sends messages to a C function, or without one to stderr.
class FunctionReporter final : public tflite::ErrorReporter {
 public:
  FunctionReporter() = default;
  FunctionReporter(TfLiteReportFunction function, void* data) : function_(function), data_(data) {}

  int Report(const char* format, va_list args) override {
    if (function_ == nullptr) return tflite::DefaultErrorReporter()->Report(format, args);
    function_(data_, format, args);
    return 0;
  }

 private:
  TfLiteReportFunction function_ = nullptr;
  void* data_ = nullptr;
};

// Asks C functions for each kernel.
struct FunctionResolver final : tflite::OpResolver {
  const TfLiteRegistration* FindOp(tflite::BuiltinOperator op, int version) const override {
    if (find_builtin == nullptr) return nullptr;
    return find_builtin(data, static_cast<TfLiteBuiltinOperator>(op), version);
  }
  const TfLiteRegistration* FindOp(const char* name, int version) const override {
    return find_custom != nullptr ? find_custom(data, name, version) : nullptr;
  }
  bool is_set() const { return find_builtin != nullptr || find_custom != nullptr; }

  const TfLiteRegistration* (*find_builtin)(void*, TfLiteBuiltinOperator, int) = nullptr;
  const TfLiteRegistration* (*find_custom)(void*, const char*, int) = nullptr;
  void* data = nullptr;
};

}  // namespace midge::litert

struct TfLiteModel {
  midge::litert::FunctionReporter reporter;
  std::unique_ptr<tflite::FlatBufferModel> impl;
};

struct TfLiteInterpreterOptions {
  int threads = -1;
  bool may_cancel = false;
  bool asks_for_nnapi = false;
  std::vector<TfLiteDelegate*> delegates;
  midge::litert::FunctionReporter reporter;
  tflite::MutableOpResolver added_kernels;
  midge::litert::FunctionResolver resolver;
};

struct TfLiteInterpreter {
  midge::litert::FunctionReporter reporter;
  std::unique_ptr<tflite::Interpreter> impl;
};

struct TfLiteSignatureRunner {
  tflite::SignatureRunner& impl;
};
