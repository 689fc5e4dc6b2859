#pragma once

#include <memory>
#include <vector>

#include "tensorflow/lite/core/interpreter.h"
#include "tensorflow/lite/core/model_builder.h"
#include "tensorflow/lite/mutable_op_resolver.h"

namespace tflite {

// The resolver must outlive the builder. The interpreter needs neither, nor the model.
class InterpreterBuilder {
 public:
  InterpreterBuilder(const FlatBufferModel& model, const OpResolver& resolver,
                     const InterpreterOptions* options = nullptr)
      : InterpreterBuilder(model.GetModel(), resolver, model.error_reporter(), options,
                           model.allocation()) {}
  InterpreterBuilder(const Model* model, const OpResolver& resolver,
                     ErrorReporter* reporter = nullptr, const InterpreterOptions* options = nullptr,
                     const Allocation* allocation = nullptr);
  InterpreterBuilder(const InterpreterBuilder&) = delete;
  InterpreterBuilder& operator=(const InterpreterBuilder&) = delete;

  TfLiteStatus SetNumThreads(int count);
  void AddDelegate(TfLiteDelegate* delegate) { delegates_.push_back(delegate); }

  // After a failure, the interpreter is null.
  TfLiteStatus operator()(std::unique_ptr<Interpreter>* interpreter);
  TfLiteStatus operator()(std::unique_ptr<Interpreter>* interpreter, int threads);

 private:
  Allocation::Bytes model_;  // Null if it was not a model.
  const OpResolver& resolver_;
  ErrorReporter* reporter_;
  InterpreterOptions options_;
  int threads_ = -1;
  std::vector<TfLiteDelegate*> delegates_;
};

namespace impl {
using InterpreterBuilder = tflite::InterpreterBuilder;
}

}  // namespace tflite
