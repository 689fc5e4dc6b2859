// For the `invoke` and the registration of your own kernels.
#pragma once

#include <string.h>

#include "tensorflow/lite/core/c/builtin_op_data.h"
#include "tensorflow/lite/kernels/internal/runtime_shape.h"
#include "tensorflow/lite/kernels/internal/tensor_ctypes.h"
#include "tensorflow/lite/micro/micro_context.h"

namespace tflite {
namespace micro {

inline TFLMRegistration RegisterOp(decltype(TFLMRegistration::init) init,
                                   decltype(TFLMRegistration::prepare) prepare,
                                   decltype(TFLMRegistration::invoke) invoke,
                                   decltype(TFLMRegistration::free) free = nullptr,
                                   decltype(TFLMRegistration::reset) reset = nullptr) {
  return {init, free, prepare, invoke, reset, 0, nullptr};
}

// These three give null for a tensor that is absent.
inline TfLiteEvalTensor* GetMutableEvalInput(const TfLiteContext* context, const TfLiteNode* node,
                                             int index) {
  const bool exists = index >= 0 && index < node->inputs->size;
  return exists ? context->GetEvalTensor(context, node->inputs->data[index]) : nullptr;
}
inline const TfLiteEvalTensor* GetEvalInput(const TfLiteContext* context, const TfLiteNode* node,
                                            int index) {
  return GetMutableEvalInput(context, node, index);
}
inline TfLiteEvalTensor* GetEvalOutput(const TfLiteContext* context, const TfLiteNode* node,
                                       int index) {
  const bool exists = index >= 0 && index < node->outputs->size;
  return exists ? context->GetEvalTensor(context, node->outputs->data[index]) : nullptr;
}

template <class T>
T* GetTensorData(TfLiteEvalTensor* tensor) {
  return tensor != nullptr ? static_cast<T*>(tensor->data.data) : nullptr;
}
template <class T>
const T* GetTensorData(const TfLiteEvalTensor* tensor) {
  return tensor != nullptr ? static_cast<const T*>(tensor->data.data) : nullptr;
}
template <class T>
T* GetOptionalTensorData(TfLiteEvalTensor* tensor) {
  return GetTensorData<T>(tensor);
}
template <class T>
const T* GetOptionalTensorData(const TfLiteEvalTensor* tensor) {
  return GetTensorData<T>(tensor);
}

inline RuntimeShape GetTensorShape(const TfLiteEvalTensor* tensor) {
  return tensor != nullptr ? RuntimeShape(tensor->dims->size, tensor->dims->data) : RuntimeShape();
}

inline bool HaveSameShapes(const TfLiteEvalTensor* a, const TfLiteEvalTensor* b) {
  const size_t bytes = static_cast<size_t>(a->dims->size) * sizeof(int);
  return a->dims->size == b->dims->size && memcmp(a->dims->data, b->dims->data, bytes) == 0;
}

// The dimensions are a copy already, with room for eight. What `prepare` leaves in an output's
// becomes its shape.
inline TfLiteStatus CreateWritableTensorDimsWithCopy(TfLiteContext* context, TfLiteTensor* tensor,
                                                     TfLiteEvalTensor* eval_tensor) {
  TF_LITE_ENSURE(context, tensor != nullptr && eval_tensor != nullptr);
  eval_tensor->dims = tensor->dims;
  return kTfLiteOk;
}

}  // namespace micro
}  // namespace tflite
