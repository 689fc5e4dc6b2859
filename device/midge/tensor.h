#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/types/status.h"
#include "midge/types/type.h"

namespace midge {

// A view of one tensor of a loaded model, valid until the next load. Asking for a tensor that does
// not exist gives an empty view, on which every call is safe.
class Tensor {
 public:
  Tensor() = default;

  bool valid() const { return type_ != Type::kUnknown; }
  const char* name() const { return name_; }
  Type type() const { return type_; }
  int rank() const { return rank_; }
  int32_t dim(int axis) const;  // 0 for an axis that it does not have.
  size_t count() const { return count_; }
  size_t bytes() const;

  // Whether the number of rows depends on the data, as for WHERE. If so, dim(row_axis()), count()
  // and bytes() are the most that there can be, and zero bytes follow the true rows.
  bool is_bounded() const { return bound_ != 0; }
  // 0, unless a bounded tensor has axes of size 1 before its rows, as in [1, n, 4].
  int row_axis() const;
  // The true size of that axis. For a bounded tensor, it is valid whenever the elements are.
  int32_t rows() const;

  // real value = scale() * (stored value - zero_point()). The scale is 0 if it is not quantised.
  float scale() const { return scale_; }
  int32_t zero_point() const { return zero_point_; }

  // The elements, or null if they are not of type T.
  template <class T>
  T* data() const {
    return type_ == TypeOf<T>::kValue ? static_cast<T*>(data_) : nullptr;
  }
  void* raw() const { return data_; }

  // Copy stored values in or out. `size` must equal bytes(), and a constant cannot be written.
  Status write(const void* source, size_t size) const;
  Status read(void* destination, size_t size) const;

  // One element as a real value, quantised and saturated for you. They take float32, float16, bool
  // and integers of whole bytes. For any other type, or past the end, get() gives 0 and set() does
  // nothing.
  float get(size_t index) const;
  void set(size_t index, float value) const;

 private:
  friend class Interpreter;

  void* data_ = nullptr;
  const uint8_t* dims_ = nullptr;  // int32 values at any alignment.
  const char* name_ = "";
  size_t count_ = 0;
  float scale_ = 0;
  int32_t zero_point_ = 0;
  Type type_ = Type::kUnknown;
  uint8_t rank_ = 0;
  bool writable_ = false;
  uint8_t bound_ = 0;
};

}  // namespace midge
