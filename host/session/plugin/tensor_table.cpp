#include "session/plugin/tensor_table.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "midge/base/limits.h"
#include "session/plugin/allocation.h"

namespace midge::host {
namespace {

constexpr size_t kSpareTensors = 16;

int bits_of(abi::Type type) {
  for (int code = 0; code <= static_cast<int>(Type::kUint4); ++code) {
    if (plugin_type(static_cast<Type>(code)) == type) return type_bits(static_cast<Type>(code));
  }
  return 0;
}

std::optional<size_t> bytes_of(abi::Type type, const abi::IntArray& dims) {
  uint64_t bits = bits_of(type);
  for (const int dim : dims) {
    if (dim < 0 || (dim > 0 && bits > uint64_t{8} * kMaxBytes / dim)) return std::nullopt;
    bits *= dim;
  }
  return (bits + 7) / 8;
}

// Old converters aligned constants to 4 bytes, and a plugin reads whole elements.
bool is_misaligned(const abi::Tensor& tensor) {
  return reinterpret_cast<uintptr_t>(tensor.data) % std::max(bits_of(tensor.type) / 8, 1) != 0;
}

bool owns_data(const abi::Tensor& tensor) {
  return tensor.allocation == abi::Allocation::kDynamic ||
         tensor.allocation == abi::Allocation::kComputed;
}

void set_quantization(abi::Tensor& tensor, Quantization stored) {
  const Vector<float> scales = stored.scales();
  if (scales.empty()) return;
  std::vector<int64_t> zero_points(scales.size());
  for (int32_t i = 0; i < scales.size(); ++i) {
    zero_points[i] = stored.zero_points()[stored.zero_points().size() == 1 ? 0 : i];
  }
  auto* affine = static_cast<abi::AffineQuantization*>(
      abi::reallocate(nullptr, sizeof(abi::AffineQuantization)));
  *affine = {abi::new_array<float>(scales), abi::new_array<int>(zero_points), stored.axis()};
  tensor.quantization = {abi::QuantizationKind::kAffine, affine};
  if (scales.size() != 1) return;
  tensor.scale = scales[0];
  tensor.zero_point = *affine->zero_points->begin();
}

void describe(abi::Tensor& tensor, const Model& model, StoredTensor stored,
              const TensorSurvey* surveyed) {
  tensor.type = plugin_type(stored.type());
  tensor.name = stored.name();
  tensor.is_variable = stored.is_variable();
  tensor.dims = surveyed != nullptr ? abi::new_array<int>(surveyed->shape)
                                    : abi::new_array<int>(stored.shape());
  tensor.bytes = bytes_of(tensor.type, *tensor.dims).value_or(0);
  set_quantization(tensor, stored.quantization());

  const Vector<uint8_t> constant = model.buffer(stored.buffer());
  if (!constant.empty() && !stored.is_variable() && (surveyed == nullptr || surveyed->is_stored)) {
    tensor.allocation = abi::Allocation::kInModel;
    tensor.data = const_cast<uint8_t*>(constant.data());
    tensor.bytes = constant.size();
    return;
  }
  tensor.dims_signature = abi::new_array<int>(stored.shape_signature());
  tensor.allocation = tensor.is_variable ? abi::Allocation::kPersistent : abi::Allocation::kPlanned;
  if (surveyed == nullptr || surveyed->folded.empty()) return;
  tensor.allocation = abi::Allocation::kComputed;
  tensor.data = abi::reallocate(nullptr, tensor.bytes);
  std::memcpy(tensor.data, surveyed->folded.data(), tensor.bytes);
}

void release(abi::Context& context, abi::Tensor& tensor) {
  if (tensor.buffer_handle != abi::kNoBufferHandle && tensor.delegate != nullptr &&
      tensor.delegate->free_buffer_handle != nullptr) {
    tensor.delegate->free_buffer_handle(&context, tensor.delegate, &tensor.buffer_handle);
  }
  if (owns_data(tensor)) std::free(tensor.data);
  std::free(tensor.dims);
  std::free(tensor.dims_signature);
  abi::AffineQuantization* affine = tensor.quantization.affine;
  if (tensor.quantization.kind != abi::QuantizationKind::kAffine || affine == nullptr) return;
  std::free(affine->scales);
  std::free(affine->zero_points);
  std::free(affine);
}

}  // namespace

abi::Type plugin_type(Type type) {
  // Only float16 is out of step: the file has it second, and plugins have it after int8.
  if (type > Type::kUint4) return abi::Type::kNone;
  if (type == Type::kFloat16) return abi::Type::kFloat16;
  const bool is_shifted = type == Type::kFloat32 || type > Type::kInt8;
  return static_cast<abi::Type>(static_cast<int>(type) + (is_shifted ? 1 : 0));
}

TensorTable::TensorTable(abi::Context& context, const Model& model, const Subgraph& graph,
                         const GraphSurvey& survey)
    : context_(context) {
  add(graph.tensor_count());
  for (int32_t i = 0; i < graph.tensor_count(); ++i) {
    const auto surveyed = survey.tensors.find(i);
    describe(tensors_[i], model, graph.tensor(i),
             surveyed != survey.tensors.end() ? &surveyed->second : nullptr);
    abi::Tensor& tensor = tensors_[i];
    if (!is_misaligned(tensor)) continue;
    const void* stored = tensor.data;
    allocate_persistent(i);
    std::memcpy(tensor.data, stored, tensor.bytes);
  }
  leave_room();
}

TensorTable::~TensorTable() {
  for (abi::Tensor& tensor : tensors_) release(context_, tensor);
}

int TensorTable::add(int count) {
  const size_t first = tensors_.size();
  abi::Tensor blank = {};
  blank.buffer_handle = abi::kNoBufferHandle;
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

const char* TensorTable::resize(abi::Tensor& tensor, abi::IntArray* dims) {
  const std::optional<size_t> bytes = bytes_of(tensor.type, *dims);
  const bool is_fixed = tensor.allocation == abi::Allocation::kInModel;
  if (is_fixed || !bytes) {
    if (dims != tensor.dims) std::free(dims);
    return is_fixed ? "a constant cannot be resized" : "a size is negative or passes midge's limit";
  }
  if (dims != tensor.dims) std::free(tensor.dims);
  tensor.dims = dims;
  if (owns_data(tensor)) {
    // Vector code reads a little past the end, and LiteRT allows for that.
    constexpr size_t kOverread = 16;
    tensor.data = abi::reallocate(tensor.data, *bytes + kOverread);
  } else if (*bytes != tensor.bytes && tensor.allocation != abi::Allocation::kCustom) {
    tensor.data = nullptr;
  }
  tensor.bytes = *bytes;
  return nullptr;
}

void TensorTable::allocate_persistent(int index) {
  std::vector<uint8_t>& memory = persistent_[index];
  memory.resize(tensors_[index].bytes);
  tensors_[index].data = memory.data();
}

}  // namespace midge::host
