// Reads a FlatBuffer in place, at any alignment. Nothing here reads outside the file: a part that
// would reads as absent, and marks the file as damaged.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/base/memory.h"

namespace midge {

struct File {
  const uint8_t* data;
  uint32_t size;  // At most kMaxBytes, so that no sum of two positions wraps.
  mutable bool damaged;

  bool holds(uint32_t position, uint32_t bytes) const {
    if (bytes <= size && position <= size - bytes) return true;
    damaged = true;
    return false;
  }
};

// An array of numbers. Past its end it reads as zeros.
template <class T>
class Vector {
 public:
  Vector() = default;
  Vector(const uint8_t* data, uint32_t size) : data_(data), size_(static_cast<int32_t>(size)) {}

  int32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const uint8_t* data() const { return data_; }
  bool has(int32_t index) const {
    return static_cast<uint32_t>(index) < static_cast<uint32_t>(size_);
  }
  MIDGE_ALWAYS_INLINE T operator[](int32_t index) const {
    return has(index) ? load_unaligned<T>(data_, index) : T();
  }

 private:
  const uint8_t* data_ = nullptr;
  int32_t size_ = 0;
};

class Tables;

// Fields are numbered from 0 in the schema's order, and a union takes two numbers. An absent table
// gives the default of every field.
class Table {
 public:
  Table() = default;
  static Table root_of(const File& file) { return file.holds(0, 4) ? Table(file, 0) : Table(); }

  bool present() const { return file_ != nullptr; }

  // No field from this number on is in the file. Those below it may or may not be.
  MIDGE_ALWAYS_INLINE int field_count() const {
    if (file_ == nullptr) return 0;
    const uint32_t vtable = position_ - load_unaligned<uint32_t>(file_->data + position_);
    return load_unaligned<uint16_t>(file_->data + vtable) / 2 - 2;
  }
  bool has(int field) const { return find(field, 1) != 0; }

  template <class T>
  T get(int field, T fallback = T()) const {
    const uint32_t position = find(field, sizeof(T));
    return position != 0 ? load_unaligned<T>(file_->data + position) : fallback;
  }
  bool flag(int field, bool fallback = false) const { return get<uint8_t>(field, fallback) != 0; }

  template <class T>
  MIDGE_ALWAYS_INLINE Vector<T> vector(int field) const {
    constexpr uint32_t kSizeShift = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
    static_assert(sizeof(T) == 1 << kSizeShift, "a FlatBuffer has no other numbers");
    const Vector<uint8_t> found = find_vector(field, kSizeShift);
    return {found.data(), static_cast<uint32_t>(found.size())};
  }
  const char* string(int field) const;  // "" if absent.
  Table table(int field) const;
  Tables tables(int field) const;

  // Bytes that lie behind the FlatBuffer, given by a 64-bit offset field and the size after it.
  Vector<uint8_t> appended_bytes(int offset_field) const;

 private:
  friend class Tables;

  // The table that the offset at `position`, which is within the file, points to.
  Table(const File& file, uint32_t position);

  uint32_t find(int field, uint32_t bytes) const;
  // Its size counts elements, of 2^size_shift bytes each.
  Vector<uint8_t> find_vector(int field, uint32_t size_shift) const;

  const File* file_ = nullptr;
  uint32_t position_ = 0;
};

// An array of tables. An index outside it marks the file as damaged.
class Tables {
 public:
  Tables() = default;
  Tables(const File* file, Vector<uint32_t> offsets) : file_(file), offsets_(offsets) {}

  int32_t size() const { return offsets_.size(); }
  bool has(int32_t index) const { return offsets_.has(index); }
  Table operator[](int32_t index) const;

 private:
  const File* file_ = nullptr;
  Vector<uint32_t> offsets_;
};

MIDGE_ALWAYS_INLINE Tables Table::tables(int field) const {
  return {file_, vector<uint32_t>(field)};
}

}  // namespace midge
