#include "session/plugin/tensor_table.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "midge/base/limits.h"
#include "session/plugin/abi.h"

namespace midge::host {
namespace {

constexpr size_t kSpareTensors = 16;

std::optional<size_t> bytes_of(TfLiteType type, const TfLiteIntArray& dims) {
  uint64_t bits = type_bits(file_type(type));
  for (const int dim : abi::values_of(&dims)) {
    if (dim < 0 || (dim > 0 && bits > uint64_t{8} * kMaxBytes / dim)) return std::nullopt;
    bits *= dim;
  }
  return (bits + 7) / 8;
}

// Old converters aligned constants to 4 bytes, and a plugin reads whole elements.
bool is_misaligned(const TfLiteTensor& tensor) {
  return reinterpret_cast<uintptr_t>(tensor.data.data) %
             std::max(type_bits(file_type(tensor.type)) / 8, 1) !=
         0;
}

void set_quantization(TfLiteTensor& tensor, Quantization stored) {
  const Vector<float> scales = stored.scales();
  if (scales.empty()) return;
  std::vector<int64_t> zero_points(scales.size());
  for (int32_t i = 0; i < scales.size(); ++i) {
    zero_points[i] = stored.zero_points()[stored.zero_points().size() == 1 ? 0 : i];
  }
  auto* affine = static_cast<TfLiteAffineQuantization*>(
      abi::reallocate(nullptr, sizeof(TfLiteAffineQuantization)));
  *affine = {abi::new_array<TfLiteFloatArray>(scales), abi::new_ints(zero_points), stored.axis()};
  tensor.quantization = {kTfLiteAffineQuantization, affine};
  if (scales.size() != 1) return;
  tensor.params.scale = scales[0];
  tensor.params.zero_point = affine->zero_point->data[0];
}

void describe(TfLiteTensor& tensor, const Model& model, StoredTensor stored,
              const TensorSurvey* surveyed) {
  tensor.type = plugin_type(stored.type());
  tensor.name = stored.name();
  tensor.is_variable = stored.is_variable();
  tensor.dims =
      surveyed != nullptr ? abi::new_ints(surveyed->shape) : abi::new_ints(stored.shape());
  tensor.bytes = bytes_of(tensor.type, *tensor.dims).value_or(0);
  set_quantization(tensor, stored.quantization());

  const Vector<uint8_t> constant = model.buffer(stored.buffer());
  if (!constant.empty() && !stored.is_variable() && (surveyed == nullptr || surveyed->is_stored)) {
    tensor.allocation_type = kTfLiteMmapRo;
    tensor.data.data = const_cast<uint8_t*>(constant.data());
    tensor.bytes = constant.size();
    return;
  }
  tensor.dims_signature = abi::new_ints(stored.shape_signature());
  tensor.allocation_type = tensor.is_variable ? kTfLiteArenaRwPersistent : kTfLiteArenaRw;
  if (surveyed == nullptr || surveyed->folded.empty()) return;
  tensor.allocation_type = kTfLitePersistentRo;
  tensor.data.data = abi::reallocate(nullptr, tensor.bytes);
  std::memcpy(tensor.data.data, surveyed->folded.data(), tensor.bytes);
}

void release(TfLiteContext& context, TfLiteTensor& tensor) {
  if (tensor.buffer_handle != kTfLiteNullBufferHandle && tensor.delegate != nullptr &&
      tensor.delegate->FreeBufferHandle != nullptr) {
    tensor.delegate->FreeBufferHandle(&context, tensor.delegate, &tensor.buffer_handle);
  }
  abi::free_parts(tensor);
}

}  // namespace

TfLiteType plugin_type(Type type) {
  // Only float16 is out of step: the file has it second, and plugins have it after int8.
  if (type > Type::kUint4) return kTfLiteNoType;
  if (type == Type::kFloat16) return kTfLiteFloat16;
  const bool is_shifted = type == Type::kFloat32 || type > Type::kInt8;
  return static_cast<TfLiteType>(static_cast<int>(type) + (is_shifted ? 1 : 0));
}

Type file_type(TfLiteType type) {
  for (int code = 0; code <= static_cast<int>(Type::kUint4); ++code) {
    if (plugin_type(static_cast<Type>(code)) == type) return static_cast<Type>(code);
  }
  return Type::kUnknown;
}

TensorTable::TensorTable(TfLiteContext& context, const Model& model, const Subgraph& graph,
                         const GraphSurvey& survey)
    : context_(context) {
  add(graph.tensor_count());
  for (int32_t i = 0; i < graph.tensor_count(); ++i) {
    const auto surveyed = survey.tensors.find(i);
    describe(tensors_[i], model, graph.tensor(i),
             surveyed != survey.tensors.end() ? &surveyed->second : nullptr);
    TfLiteTensor& tensor = tensors_[i];
    if (!is_misaligned(tensor)) continue;
    const void* stored = tensor.data.data;
    allocate_persistent(i);
    std::memcpy(tensor.data.data, stored, tensor.bytes);
  }
  leave_room();
}

TensorTable::~TensorTable() {
  for (TfLiteTensor& tensor : tensors_) release(context_, tensor);
}

int TensorTable::add(int count) {
  const size_t first = tensors_.size();
  Slot blank = {};
  blank.buffer_handle = kTfLiteNullBufferHandle;
  tensors_.resize(first + count, blank);
  publish();
  return static_cast<int>(first);
}

void TensorTable::leave_room() {
  if (tensors_.capacity() >= tensors_.size() + kSpareTensors) return;
  tensors_.reserve(2 * (tensors_.size() + kSpareTensors));
  publish();
}

void TensorTable::publish() {
  context_.tensors = tensors_.data();
  context_.tensors_size = tensors_.size();
}

const char* TensorTable::resize(TfLiteTensor& tensor, TfLiteIntArray* dims) {
  const std::optional<size_t> bytes = bytes_of(tensor.type, *dims);
  const bool is_fixed = tensor.allocation_type == kTfLiteMmapRo;
  if (is_fixed || !bytes) {
    if (dims != tensor.dims) std::free(dims);
    return is_fixed ? "a constant cannot be resized" : "a size is negative or passes midge's limit";
  }
  if (dims != tensor.dims) std::free(tensor.dims);
  tensor.dims = dims;
  if (abi::owns_data(tensor)) {
    tensor.data.data = abi::reallocate(tensor.data.data, *bytes + abi::kOverreadBytes);
  } else if (*bytes != tensor.bytes && tensor.allocation_type != kTfLiteCustom) {
    tensor.data.data = nullptr;
  }
  tensor.bytes = *bytes;
  return nullptr;
}

void TensorTable::set_computed(int index, const Shape& shape, const void* values) {
  TfLiteTensor& tensor = tensors_[index];
  // The first is a constant that was sparse or compressed.
  if (tensor.allocation_type == kTfLiteMmapRo || (values != nullptr && !abi::owns_data(tensor))) {
    tensor.allocation_type = values != nullptr ? kTfLitePersistentRo : kTfLiteArenaRw;
    tensor.data.data = nullptr;
  } else if (values == nullptr) {
    return;
  }
  resize(tensor, shape);
  if (values != nullptr) std::memcpy(tensor.data.data, values, tensor.bytes);
}

void TensorTable::allocate_persistent(int index) {
  std::vector<uint8_t>& memory = persistent_[index];
  memory.resize(tensors_[index].bytes + abi::kOverreadBytes);
  tensors_[index].data.data = memory.data();
}

}  // namespace midge::host
