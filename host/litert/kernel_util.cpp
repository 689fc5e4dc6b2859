#include "tensorflow/lite/kernels/kernel_util.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "session/plugin/tensor_table.h"
#include "tensorflow/lite/util.h"

namespace tflite {
namespace {

namespace abi = midge::host::abi;

TfLiteTensor* listed(const TfLiteContext* context, const TfLiteIntArray* list, int position) {
  if (list == nullptr || position < 0 || position >= list->size) return nullptr;
  const auto index = static_cast<size_t>(list->data[position]);
  return index < context->tensors_size ? context->tensors + index : nullptr;
}

template <class Tensor>
TfLiteStatus find(const TfLiteContext* context, const TfLiteIntArray* list, int position,
                  const char* kind, Tensor** tensor) {
  *tensor = listed(context, list, position);
  if (*tensor != nullptr) return kTfLiteOk;
  TF_LITE_KERNEL_LOG(const_cast<TfLiteContext*>(context), "The node has no %s %d.", kind, position);
  return kTfLiteError;
}

void set_allocation(TfLiteTensor* tensor, TfLiteAllocationType type) {
  if (tensor->allocation_type == type) return;
  TfLiteTensorDataFree(tensor);
  tensor->allocation_type = type;
}

}  // namespace

const TfLiteTensor* GetInput(const TfLiteContext* context, const TfLiteNode* node, int index) {
  return listed(context, node->inputs, index);
}

TfLiteTensor* GetOutput(TfLiteContext* context, const TfLiteNode* node, int index) {
  return listed(context, node->outputs, index);
}

TfLiteTensor* GetTemporary(TfLiteContext* context, const TfLiteNode* node, int index) {
  return listed(context, node->temporaries, index);
}

const TfLiteTensor* GetIntermediates(TfLiteContext* context, const TfLiteNode* node, int index) {
  return listed(context, node->intermediates, index);
}

TfLiteTensor* GetVariableInput(TfLiteContext* context, const TfLiteNode* node, int index) {
  TfLiteTensor* tensor = listed(context, node->inputs, index);
  return tensor != nullptr && tensor->is_variable ? tensor : nullptr;
}

TfLiteStatus GetInputSafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                          const TfLiteTensor** tensor) {
  return find(context, node->inputs, index, "input", tensor);
}

TfLiteStatus GetOutputSafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                           TfLiteTensor** tensor) {
  return find(context, node->outputs, index, "output", tensor);
}

TfLiteStatus GetTemporarySafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                              TfLiteTensor** tensor) {
  return find(context, node->temporaries, index, "temporary", tensor);
}

int64_t NumElements(const int* dims, int rank) {
  return std::accumulate(dims, dims + rank, int64_t{1}, std::multiplies<>());
}

TfLiteStatus CalculateShapeForBroadcast(TfLiteContext* context, const TfLiteTensor* a,
                                        const TfLiteTensor* b, TfLiteIntArray** shape) {
  if (a->dims->size < b->dims->size) std::swap(a, b);
  std::vector<int> dims = abi::vector_of(a->dims);
  auto size = dims.end() - b->dims->size;
  for (const int other : abi::values_of(b->dims)) {
    if (*size == 1) *size = other;
    TF_LITE_ENSURE_MSG(context, other == 1 || other == *size, "%s and %s do not broadcast.",
                       GetShapeDebugString(a->dims).c_str(), GetShapeDebugString(b->dims).c_str());
    ++size;
  }
  *shape = abi::new_ints(dims);
  return kTfLiteOk;
}

std::string GetShapeDebugString(const TfLiteIntArray* shape) {
  std::string text;
  for (const int size : abi::values_of(shape))
    text += (text.empty() ? "" : ",") + std::to_string(size);
  return "[" + text + "]";
}

int TfLiteTypeGetSize(TfLiteType type) {
  return midge::type_bits(midge::host::file_type(type)) / 8;
}

TfLiteStatus GetSizeOfType(TfLiteContext* context, TfLiteType type, size_t* bytes) {
  *bytes = (midge::type_bits(midge::host::file_type(type)) + 7) / 8;
  if (*bytes != 0) return kTfLiteOk;
  TF_LITE_MAYBE_KERNEL_LOG(context, "%s has no fixed size.", TfLiteTypeGetName(type));
  return kTfLiteError;
}

TfLiteIntArray* ConvertArrayToTfLiteIntArray(int size, const int* values) {
  return abi::new_ints(midge::Span<const int>(values, size));
}

void SetTensorToDynamic(TfLiteTensor* tensor) { set_allocation(tensor, kTfLiteDynamic); }

void SetTensorToPersistentRo(TfLiteTensor* tensor) { set_allocation(tensor, kTfLitePersistentRo); }

}  // namespace tflite
