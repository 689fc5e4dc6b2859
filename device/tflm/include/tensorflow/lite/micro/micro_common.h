#pragma once

#include "tensorflow/lite/core/c/common.h"

struct TfLiteRegistration;

// A kernel. Only `invoke` is required.
struct TFLMRegistration {
  void* (*init)(TfLiteContext* context, const char* options, size_t length);
  void (*free)(TfLiteContext* context, void* user_data);
  TfLiteStatus (*prepare)(TfLiteContext* context, TfLiteNode* node);
  TfLiteStatus (*invoke)(TfLiteContext* context, TfLiteNode* node);
  void (*reset)(TfLiteContext* context, void* user_data);
  int32_t builtin_code;
  const char* custom_name;

  operator TfLiteRegistration() const;
};

// The older form, which has no `reset`.
struct TfLiteRegistration {
  decltype(TFLMRegistration::init) init;
  decltype(TFLMRegistration::free) free;
  decltype(TFLMRegistration::prepare) prepare;
  decltype(TFLMRegistration::invoke) invoke;
  const char* (*profiling_string)(const TfLiteContext* context, const TfLiteNode* node);
  int32_t builtin_code;
  const char* custom_name;
  int version;

  operator TFLMRegistration() const {
    return {init, free, prepare, invoke, nullptr, builtin_code, custom_name};
  }
};

inline TFLMRegistration::operator TfLiteRegistration() const {
  return {init, free, prepare, invoke, nullptr, builtin_code, custom_name, 0};
}
