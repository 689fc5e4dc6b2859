#include "midge/tensor.h"

#include <math.h>
#include <string.h>

#include "midge/base/half.h"
#include "midge/base/memory.h"
#include "midge/base/numeric.h"
#include "midge/loader/loaded_model.h"

namespace midge {
namespace {

template <class Visit>
void visit_integer_type(Type type, Visit visit) {
  // clang-format off
  switch (type) {
    case Type::kInt8: return visit(Tag<int8_t>());
    case Type::kUint8: return visit(Tag<uint8_t>());
    case Type::kInt16: return visit(Tag<int16_t>());
    case Type::kUint16: return visit(Tag<uint16_t>());
    case Type::kInt32: return visit(Tag<int32_t>());
    case Type::kUint32: return visit(Tag<uint32_t>());
    case Type::kInt64: return visit(Tag<int64_t>());
    case Type::kUint64: return visit(Tag<uint64_t>());
    default: return;
  }
  // clang-format on
}

template <class T>
void store(void* array, size_t index, T value) {
  store_unaligned(static_cast<char*>(array) + index * sizeof(T), value);
}

}  // namespace

int32_t Tensor::dim(int axis) const {
  return axis >= 0 && axis < rank_ ? load_unaligned<int32_t>(dims_, axis) : 0;
}

size_t Tensor::bytes() const {
  return static_cast<size_t>((static_cast<uint64_t>(count_) * type_bits(type_) + 7) / 8);
}

int Tensor::row_axis() const { return row_axis_of(static_cast<Bound>(bound_)); }

int32_t Tensor::rows() const {
  if (!is_bounded()) return dim(0);
  const auto* count =
      static_cast<const char*>(data_) + row_count_offset(static_cast<uint32_t>(bytes()));
  // Before an invocation the memory holds anything, which must not lead a caller out of it.
  return clamp<int32_t>(load_unaligned<int32_t>(count), 0, dim(row_axis()));
}

Status Tensor::write(const void* source, size_t size) const {
  if (!valid()) return Status::kNotLoaded;
  if (size != bytes() || !writable_) return Status::kBadArgument;
  if (size > 0) memmove(data_, source, size);
  return Status::kOk;
}

Status Tensor::read(void* destination, size_t size) const {
  if (!valid()) return Status::kNotLoaded;
  if (size != bytes()) return Status::kBadArgument;
  if (size > 0) memmove(destination, data_, size);
  return Status::kOk;
}

float Tensor::get(size_t index) const {
  if (index >= count_) return 0;
  if (type_ == Type::kFloat32) return load_unaligned<float>(data_, index);
  if (type_ == Type::kFloat16) return half_to_float(load_unaligned<uint16_t>(data_, index));
  if (type_ == Type::kBool) return load_unaligned<uint8_t>(data_, index) != 0 ? 1.0F : 0.0F;
  float stored = 0;
  visit_integer_type(type_, [&](auto tag) {
    stored = static_cast<float>(load_unaligned<typename decltype(tag)::Is>(data_, index));
  });
  return scale_ != 0 ? scale_ * (stored - static_cast<float>(zero_point_)) : stored;
}

void Tensor::set(size_t index, float value) const {
  if (index >= count_ || !writable_) return;
  if (type_ == Type::kFloat32) return store(data_, index, value);
  if (type_ == Type::kFloat16) return store(data_, index, float_to_half(value));
  if (type_ == Type::kBool) return store<uint8_t>(data_, index, value != 0 ? 1 : 0);
  const float stored =
      scale_ != 0 ? roundf(value / scale_) + static_cast<float>(zero_point_) : roundf(value);
  visit_integer_type(type_, [&](auto tag) {
    store(data_, index, truncate_saturating<typename decltype(tag)::Is>(stored));
  });
}

}  // namespace midge
