// The functions of common.h.
#include <algorithm>
#include <utility>

#include "session/plugin/tensor_table.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace {

namespace abi = midge::host::abi;

template <class Array>
size_t bytes_of(int size) {
  return sizeof(Array) + static_cast<size_t>(size) * sizeof(std::declval<Array>().data[0]);
}

template <class Array>
Array* create(int size) {
  auto* array = size < 0 ? nullptr : static_cast<Array*>(std::malloc(bytes_of<Array>(size)));
  if (array != nullptr) array->size = size;
  return array;
}

template <class Array>
Array* copy_of(const Array* array) {
  Array* copy = array != nullptr ? create<Array>(array->size) : nullptr;
  if (copy != nullptr) std::copy_n(array->data, array->size, copy->data);
  return copy;
}

}  // namespace

size_t TfLiteIntArrayGetSizeInBytes(int size) { return bytes_of<TfLiteIntArray>(size); }
TfLiteIntArray* TfLiteIntArrayCreate(int size) { return create<TfLiteIntArray>(size); }
TfLiteIntArray* TfLiteIntArrayCopy(const TfLiteIntArray* array) { return copy_of(array); }
void TfLiteIntArrayFree(TfLiteIntArray* array) { std::free(array); }

int TfLiteIntArrayEqual(const TfLiteIntArray* a, const TfLiteIntArray* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return TfLiteIntArrayEqualsArray(a, b->size, b->data);
}

int TfLiteIntArrayEqualsArray(const TfLiteIntArray* array, int size, const int values[]) {
  if (array == nullptr) return size == 0;
  return array->size == size && std::equal(values, values + size, array->data);
}

int TfLiteFloatArrayGetSizeInBytes(int size) {
  return static_cast<int>(bytes_of<TfLiteFloatArray>(size));
}
TfLiteFloatArray* TfLiteFloatArrayCreate(int size) { return create<TfLiteFloatArray>(size); }
TfLiteFloatArray* TfLiteFloatArrayCopy(const TfLiteFloatArray* array) { return copy_of(array); }
void TfLiteFloatArrayFree(TfLiteFloatArray* array) { std::free(array); }

const char* TfLiteTypeGetName(TfLiteType type) {
  if (type == kTfLiteNoType) return "NOTYPE";
  const auto stored = static_cast<tflite::TensorType>(midge::host::file_type(type));
  const char* name = tflite::EnumNameTensorType(stored);
  return *name != '\0' ? name : "Unknown type";
}

const TfLiteIntArray* TfLiteTensorGetDimsSignature(const TfLiteTensor* tensor) {
  const TfLiteIntArray* open = tensor->dims_signature;
  return open != nullptr && open->size != 0 ? open : tensor->dims;
}

TfLiteStatus TfLiteTensorRealloc(size_t bytes, TfLiteTensor* tensor) {
  if (!abi::owns_data(*tensor)) return kTfLiteOk;
  void* moved = std::realloc(tensor->data.data, bytes + abi::kOverreadBytes);
  if (moved == nullptr) return kTfLiteError;
  tensor->data.data = moved;
  tensor->bytes = bytes;
  return kTfLiteOk;
}

TfLiteStatus TfLiteTensorResizeMaybeCopy(size_t bytes, TfLiteTensor* tensor,
                                         bool /*preserve_data*/) {
  return TfLiteTensorRealloc(bytes, tensor);
}

void TfLiteTensorDataFree(TfLiteTensor* tensor) {
  if (abi::owns_data(*tensor)) std::free(tensor->data.data);
  tensor->data.data = nullptr;
}

void TfLiteQuantizationFree(TfLiteQuantization* quantization) {
  abi::free_quantization(*quantization);
}

void TfLiteTensorFree(TfLiteTensor* tensor) { abi::free_parts(*tensor); }

TfLiteStatus TfLiteTensorCopy(const TfLiteTensor* from, TfLiteTensor* to) {
  if (from == nullptr || to == nullptr || from == to) return kTfLiteOk;
  const bool have_memory = from->data.data != nullptr && to->data.data != nullptr;
  if (from->bytes != to->bytes || (from->bytes != 0 && !have_memory)) return kTfLiteError;
  to->type = from->type;
  std::free(to->dims);
  to->dims = copy_of(from->dims);
  std::copy_n(from->data.raw, from->bytes, to->data.raw);
  return kTfLiteOk;
}

TfLiteDelegate TfLiteDelegateCreate() { return {}; }
