// The tensor calls of c_api.h, and those of c_api_opaque.h that are the same.
#include <cstring>

#include "tensorflow/lite/core/c/c_api_opaque.h"

namespace {

bool holds(const TfLiteTensor* tensor, size_t size) {
  return tensor != nullptr && tensor->bytes == size && (tensor->data.data != nullptr || size == 0);
}

const TfLiteTensor* plain(const TfLiteOpaqueTensor* tensor) {
  return reinterpret_cast<const TfLiteTensor*>(tensor);
}

}  // namespace

TfLiteType TfLiteTensorType(const TfLiteTensor* tensor) { return tensor->type; }
size_t TfLiteTensorByteSize(const TfLiteTensor* tensor) { return tensor->bytes; }
void* TfLiteTensorData(const TfLiteTensor* tensor) { return tensor->data.data; }
const char* TfLiteTensorName(const TfLiteTensor* tensor) { return tensor->name; }

int32_t TfLiteTensorNumDims(const TfLiteTensor* tensor) {
  return tensor->dims != nullptr ? tensor->dims->size : -1;
}

int32_t TfLiteTensorDim(const TfLiteTensor* tensor, int32_t axis) {
  return axis >= 0 && axis < TfLiteTensorNumDims(tensor) ? tensor->dims->data[axis] : -1;
}

TfLiteQuantizationParams TfLiteTensorQuantizationParams(const TfLiteTensor* tensor) {
  return tensor->params;
}

TfLiteStatus TfLiteTensorCopyFromBuffer(TfLiteTensor* tensor, const void* data, size_t size) {
  if (!holds(tensor, size) || tensor->allocation_type == kTfLiteMmapRo) return kTfLiteError;
  if (size != 0) std::memmove(tensor->data.data, data, size);
  return kTfLiteOk;
}

TfLiteStatus TfLiteTensorCopyToBuffer(const TfLiteTensor* tensor, void* data, size_t size) {
  if (!holds(tensor, size)) return kTfLiteError;
  if (size != 0) std::memmove(data, tensor->data.data, size);
  return kTfLiteOk;
}

TfLiteType TfLiteOpaqueTensorType(const TfLiteOpaqueTensor* tensor) { return plain(tensor)->type; }
size_t TfLiteOpaqueTensorByteSize(const TfLiteOpaqueTensor* tensor) { return plain(tensor)->bytes; }
void* TfLiteOpaqueTensorData(const TfLiteOpaqueTensor* tensor) { return plain(tensor)->data.data; }
const char* TfLiteOpaqueTensorName(const TfLiteOpaqueTensor* tensor) { return plain(tensor)->name; }

int32_t TfLiteOpaqueTensorNumDims(const TfLiteOpaqueTensor* tensor) {
  return TfLiteTensorNumDims(plain(tensor));
}

int32_t TfLiteOpaqueTensorDim(const TfLiteOpaqueTensor* tensor, int32_t axis) {
  return TfLiteTensorDim(plain(tensor), axis);
}

TfLiteQuantizationParams TfLiteOpaqueTensorGetQuantizationParams(const TfLiteOpaqueTensor* tensor) {
  return plain(tensor)->params;
}

TfLiteStatus TfLiteOpaqueTensorCopyFromBuffer(TfLiteOpaqueTensor* tensor, const void* data,
                                              size_t size) {
  return TfLiteTensorCopyFromBuffer(reinterpret_cast<TfLiteTensor*>(tensor), data, size);
}

TfLiteStatus TfLiteOpaqueTensorCopyToBuffer(const TfLiteOpaqueTensor* tensor, void* data,
                                            size_t size) {
  return TfLiteTensorCopyToBuffer(plain(tensor), data, size);
}
