// For your own kernels.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "tensorflow/lite/core/c/builtin_op_data.h"
#include "tensorflow/lite/core/c/common.h"

namespace tflite {

// --- A node's tensors. For one that is absent, these give null, and the Safe forms report it.

const TfLiteTensor* GetInput(const TfLiteContext* context, const TfLiteNode* node, int index);
TfLiteTensor* GetOutput(TfLiteContext* context, const TfLiteNode* node, int index);
TfLiteTensor* GetTemporary(TfLiteContext* context, const TfLiteNode* node, int index);
const TfLiteTensor* GetIntermediates(TfLiteContext* context, const TfLiteNode* node, int index);
TfLiteTensor* GetVariableInput(TfLiteContext* context, const TfLiteNode* node, int index);
inline const TfLiteTensor* GetOptionalInputTensor(const TfLiteContext* context,
                                                  const TfLiteNode* node, int index) {
  return GetInput(context, node, index);
}

TfLiteStatus GetInputSafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                          const TfLiteTensor** tensor);
TfLiteStatus GetOutputSafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                           TfLiteTensor** tensor);
TfLiteStatus GetTemporarySafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                              TfLiteTensor** tensor);

inline int NumInputs(const TfLiteNode* node) { return node->inputs->size; }
inline int NumOutputs(const TfLiteNode* node) { return node->outputs->size; }
inline int NumIntermediates(const TfLiteNode* node) { return node->intermediates->size; }

// --- Shapes and types

inline int NumDimensions(const TfLiteTensor* tensor) { return tensor->dims->size; }
inline int SizeOfDimension(const TfLiteTensor* tensor, int axis) {
  return tensor->dims->data[axis];
}
int64_t NumElements(const int* dims, int rank);
inline int64_t NumElements(const TfLiteIntArray* dims) {
  return NumElements(dims->data, dims->size);
}
inline int64_t NumElements(const TfLiteTensor* tensor) { return NumElements(tensor->dims); }
inline bool HaveSameShapes(const TfLiteTensor* a, const TfLiteTensor* b) {
  return TfLiteIntArrayEqual(a->dims, b->dims) != 0;
}
// Makes an array for ResizeTensor().
TfLiteStatus CalculateShapeForBroadcast(TfLiteContext* context, const TfLiteTensor* a,
                                        const TfLiteTensor* b, TfLiteIntArray** shape);
std::string GetShapeDebugString(const TfLiteIntArray* shape);  // Such as "[1,8]".
int TfLiteTypeGetSize(TfLiteType type);                        // 0 if it is not fixed.

// --- Memory

inline bool IsConstantTensor(const TfLiteTensor* tensor) {
  return tensor->allocation_type == kTfLiteMmapRo;
}
inline bool IsConstantOrPersistentTensor(const TfLiteTensor* tensor) {
  return IsConstantTensor(tensor) || tensor->allocation_type == kTfLitePersistentRo;
}
inline bool IsDynamicTensor(const TfLiteTensor* tensor) {
  return tensor->allocation_type == kTfLiteDynamic;
}
// For an output that `invoke` resizes. If another node reads it, its shape must stay as `prepare`
// leaves it.
void SetTensorToDynamic(TfLiteTensor* tensor);
void SetTensorToPersistentRo(TfLiteTensor* tensor);

// --- The values that an activation lets through

TfLiteStatus CalculateActivationRangeQuantized(TfLiteContext* context,
                                               TfLiteFusedActivation activation,
                                               TfLiteTensor* output, int32_t* least, int32_t* most);

template <class T>
void CalculateActivationRange(TfLiteFusedActivation activation, T* least, T* most) {
  *least = std::numeric_limits<T>::lowest();
  *most = std::numeric_limits<T>::max();
  if (activation == kTfLiteActRelu || activation == kTfLiteActRelu6) *least = 0;
  if (activation == kTfLiteActRelu6) *most = 6;
  if (activation == kTfLiteActReluN1To1) {
    *least = -1;
    *most = 1;
  }
}

}  // namespace tflite
