#include "tensor_slot.h"

#include "midge/base/numeric.h"
#include "tensorflow/lite/micro/micro_utils.h"

namespace midge::tflm {
namespace {

// In the order of Type.
constexpr uint8_t kTfLiteTypes[] = {
    kTfLiteFloat32, kTfLiteFloat16,    kTfLiteInt32,  kTfLiteUInt8,     kTfLiteInt64,
    kTfLiteString,  kTfLiteBool,       kTfLiteInt16,  kTfLiteComplex64, kTfLiteInt8,
    kTfLiteFloat64, kTfLiteComplex128, kTfLiteUInt64, kTfLiteResource,  kTfLiteVariant,
    kTfLiteUInt32,  kTfLiteUInt16,     kTfLiteInt4,   kTfLiteBFloat16,  kTfLiteInt2,
    kTfLiteUInt4};

TfLiteAffineQuantization* write_quantization(Quantization stored, void* memory) {
  const int32_t count = stored.scales().size();
  auto* affine = static_cast<TfLiteAffineQuantization*>(memory);
  affine->quantized_dimension = stored.axis();
  affine->scale = reinterpret_cast<TfLiteFloatArray*>(affine + 1);
  affine->zero_point = reinterpret_cast<TfLiteIntArray*>(affine->scale->data + count);
  affine->scale->size = affine->zero_point->size = count;
  for (int32_t i = 0; i < count; ++i) {
    affine->scale->data[i] = stored.scales()[i];
    // One zero point may stand for all channels.
    const int32_t channel = i < stored.zero_points().size() ? i : 0;
    affine->zero_point->data[i] = saturate<int32_t>(stored.zero_points()[channel]);
  }
  return affine;
}

}  // namespace

TfLiteType tflite_type(Type type) {
  const auto index = static_cast<size_t>(type);
  return index < sizeof(kTfLiteTypes) ? static_cast<TfLiteType>(kTfLiteTypes[index])
                                      : kTfLiteNoType;
}

size_t bytes_of(const TfLiteEvalTensor& tensor) {
  size_t bits = 0;
  for (size_t type = 0; type < sizeof(kTfLiteTypes); ++type) {
    if (kTfLiteTypes[type] == tensor.type) bits = type_bits(static_cast<Type>(type));
  }
  for (int axis = 0; axis < tensor.dims->size; ++axis) bits *= tensor.dims->data[axis];
  return (bits + 7) / 8;
}

void describe(TfLiteTensor& tensor, StoredTensor stored, void* dims, void* quantization) {
  tensor = TfLiteTensor();
  tensor.type = tflite_type(stored.type());
  tensor.name = stored.name();
  tensor.is_variable = stored.is_variable();
  tensor.allocation_type = kTfLiteArenaRw;

  tensor.dims = static_cast<TfLiteIntArray*>(dims);
  tensor.dims->size = lesser<int>(stored.shape().size(), kMaxRank);
  int64_t count = 1;
  for (int axis = 0; axis < tensor.dims->size; ++axis) {
    tensor.dims->data[axis] = stored.shape()[axis];
    count = clamp<int64_t>(count * stored.shape()[axis], 0, kMaxBytes);
  }
  tensor.bytes = lesser<int64_t>((count * type_bits(stored.type()) + 7) / 8, kMaxBytes);

  const Quantization scaling = stored.quantization();
  tensor.params = {scaling.scales()[0], saturate<int32_t>(scaling.zero_points()[0])};
  if (quantization != nullptr && !scaling.scales().empty())
    tensor.quantization = {kTfLiteAffineQuantization, write_quantization(scaling, quantization)};
}

void point_at(TfLiteTensor& tensor, const Tensor& loaded) {
  tensor.dims->size = loaded.rank();
  for (int axis = 0; axis < loaded.rank(); ++axis) tensor.dims->data[axis] = loaded.dim(axis);
  tensor.bytes = loaded.bytes();
  tensor.data.data = loaded.raw();
}

void take_rows(TfLiteTensor& tensor, const Tensor& loaded) {
  if (!loaded.is_bounded()) return;
  const int axis = loaded.row_axis();
  tensor.dims->data[axis] = loaded.rows();
  tensor.bytes = loaded.bytes() / greater<int32_t>(loaded.dim(axis), 1) * tensor.dims->data[axis];
}

}  // namespace midge::tflm

const char* TfLiteTypeGetName(TfLiteType type) {
  static constexpr const char* kNames[] = {
      "NOTYPE",     "FLOAT32",  "INT32",     "UINT8",   "INT64",         "STRING",
      "BOOL",       "INT16",    "COMPLEX64", "INT8",    "FLOAT16",       "FLOAT64",
      "COMPLEX128", "UINT64",   "RESOURCE",  "VARIANT", "UINT32",        "UINT16",
      "INT4",       "BFLOAT16", "INT2",      "UINT4",   "FLOAT8_E4M3FN", "FLOAT8_E5M2"};
  const auto index = static_cast<size_t>(type);
  return index < sizeof(kNames) / sizeof(kNames[0]) ? kNames[index] : "Unknown type";
}

size_t tflite::EvalTensorBytes(const TfLiteEvalTensor* tensor) {
  return midge::tflm::bytes_of(*tensor);
}
