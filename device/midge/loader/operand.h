#pragma once

#include <stdint.h>

#include "midge/base/memory.h"
#include "midge/loader/loaded_model.h"
#include "midge/loader/shape.h"
#include "midge/model/model.h"

namespace midge {

class Graph;

// real = scale * (stored - zero_point). A tensor that is not quantised has zeros.
struct Affine {
  float scale;
  int32_t zero_point;
  bool has_more = false;  // These are only the first channel's.
};

// One of an operator's tensors, during the load. An input has its true shape; an output has only
// its type and quantisation until Node::define() gives it one. An absent operand is a scalar of
// unknown type without memory.
class Operand {
 public:
  Operand() = default;

  bool present() const { return record_ != nullptr; }
  Type type() const { return present() ? record_->type : Type::kUnknown; }

  int rank() const { return present() ? record_->rank : 0; }
  // A negative axis counts from the end. One that the tensor does not have gives 1.
  int32_t dim(int axis) const;
  Shape shape() const;
  int32_t count() const;

  // The first scale and zero point. Node::expect_quantized() checks them. Converters give a
  // tensor of zeros a scale of 0. That reads as FLT_MIN, which is as near and can be divided by.
  Affine affine() const;
  float scale() const;
  int32_t zero_point() const;

  // Whether the values are known now: from the file, or computed from such values and shapes.
  bool is_constant() const { return present() && Memory{record_->data}.is_constant(); }
  // A constant's elements, at any alignment; otherwise null.
  const void* data() const;
  // One element of a constant, of type T or of any integer type. `index` is below count().
  template <class T>
  T value(int32_t index) const {
    return load_unaligned<T>(data(), index);
  }
  int64_t integer(int32_t index) const;

  // Whether the tensor lasts between invocations, as a recurrent layer's state does.
  bool is_state() const {
    return present() && record_->data.region() == Region::kState && !is_lent();
  }
  // Whether it lies in a resource variable's memory. It is a value like any other, and not state.
  bool is_lent() const { return present() && record_->holding == Holding::kLent; }

  // See Node::define_bounded().
  Bound bound() const { return present() ? record_->bound : Bound::kExact; }
  bool is_bounded() const { return bound() != Bound::kExact; }
  int row_axis() const { return row_axis_of(bound()); }
  Memory extent() const;

  // Whether data() holds the sparse or compressed bytes of the file, memory().bytes of them. Only
  // the operators that expand such tensors are ever given one.
  bool is_encoded() const { return present() && record_->holding >= Holding::kEncoded; }
  Holding holding() const { return present() ? record_->holding : Holding::kOwn; }

  // What the file says of the tensor. Its shape there is not to be trusted.
  StoredTensor stored() const;
  int32_t index() const;  // -1 if absent.

  Memory memory() const;
  operator Memory() const { return memory(); }

 private:
  friend class Graph;
  friend class Node;

  Operand(const Graph* graph, TensorRecord* record) : graph_(graph), record_(record) {}

  // Two words, which a call passes in registers.
  const Graph* graph_ = nullptr;
  TensorRecord* record_ = nullptr;
};

// The bytes of the zero of a tensor, repeated to fill a word.
uint32_t zero_pattern(Operand tensor);

}  // namespace midge
