#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "tensorflow/lite/allocation.h"
#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/core/c/common.h"
#include "tensorflow/lite/mutable_op_resolver.h"
#include "tensorflow/lite/schema/schema_generated.h"
#include "tensorflow/lite/string_type.h"

namespace tflite {

// A program's own check of a model's bytes.
class TfLiteVerifier {
 public:
  virtual ~TfLiteVerifier() = default;
  virtual bool Verify(const char* data, int length, ErrorReporter* reporter) = 0;
};

// A checked copy of a .tflite file. Interpreters share the bytes, so it may be freed before them.
// The reporter must outlive them, and a null one stands for the default.
class FlatBufferModel {
 public:
  using Ptr = std::unique_ptr<FlatBufferModel>;

  // Each reports why, and gives null, unless the bytes are a whole model.
  static Ptr BuildFromFile(const char* path, ErrorReporter* reporter = nullptr) {
    return VerifyAndBuildFromFile(path, nullptr, reporter);
  }
  static Ptr BuildFromBuffer(const char* data, size_t size, ErrorReporter* reporter = nullptr) {
    return VerifyAndBuildFromBuffer(data, size, nullptr, reporter);
  }
  static Ptr VerifyAndBuildFromFile(const char* path, TfLiteVerifier* verifier = nullptr,
                                    ErrorReporter* reporter = nullptr);
  static Ptr VerifyAndBuildFromBuffer(const char* data, size_t size,
                                      TfLiteVerifier* verifier = nullptr,
                                      ErrorReporter* reporter = nullptr);
  // This one is told no size, so it trusts the model to be whole.
  static Ptr BuildFromModel(const Model* model, ErrorReporter* reporter = nullptr);

  FlatBufferModel(const FlatBufferModel&) = delete;
  FlatBufferModel& operator=(const FlatBufferModel&) = delete;

  bool initialized() const { return true; }
  bool CheckModelIdentifier() const { return ModelBufferHasIdentifier(allocation_.base()); }
  const Model* GetModel() const { return tflite::GetModel(allocation_.base()); }
  const Model* operator->() const { return GetModel(); }
  const Allocation* allocation() const { return &allocation_; }
  ErrorReporter* error_reporter() const { return reporter_; }

  std::map<std::string, std::string> ReadAllMetadata() const;
  // The oldest TensorFlow Lite that runs it, or "" if the file does not say.
  std::string GetMinimumRuntime() const;

 private:
  FlatBufferModel(const Allocation::Bytes& bytes, TfLiteVerifier* verifier,
                  ErrorReporter* reporter);

  Allocation allocation_;
  ErrorReporter* reporter_;
};

namespace impl {
using FlatBufferModel = tflite::FlatBufferModel;
}

}  // namespace tflite
