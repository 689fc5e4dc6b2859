// The FlatBuffers types that the schema's accessors give. None is ever constructed: a pointer to
// one is an address within the model, at any alignment.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "midge_tflm/standard_library.h"

namespace midge {
namespace tflm {
namespace flat {

using uoffset_t = uint32_t;

// As the element of a Vector, a table of type T.
template <class T>
struct Offset {
  uoffset_t distance;
};

template <class T>
struct Element {
  using Value = T;
  static T at(const uint8_t* address) {
    T value;
    memcpy(&value, address, sizeof(value));
    return value;
  }
};

template <class T>
struct Element<Offset<T>> {
  using Value = const T*;
  static const T* at(const uint8_t* address) { return reinterpret_cast<const T*>(address); }
};

// Stands for the count that comes before the elements.
template <class T>
class Vector {
 public:
  using return_type = typename Element<T>::Value;

  class const_iterator {
   public:
#ifdef MIDGE_TFLM_HAS_STANDARD_LIBRARY
    using iterator_category = std::input_iterator_tag;
#endif
    using value_type = return_type;
    using reference = return_type;
    using pointer = void;
    using difference_type = ptrdiff_t;

    explicit const_iterator(const uint8_t* address) : address_(address) {}

    return_type operator*() const { return Element<T>::at(address_); }
    return_type operator->() const { return **this; }
    const_iterator& operator++() {
      address_ += sizeof(T);
      return *this;
    }
    const_iterator operator++(int) {
      const const_iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const_iterator other) const { return address_ == other.address_; }
    bool operator!=(const_iterator other) const { return address_ != other.address_; }

   private:
    const uint8_t* address_;
  };

  Vector(const Vector&) = delete;

  uoffset_t size() const { return Element<uoffset_t>::at(reinterpret_cast<const uint8_t*>(this)); }
  uoffset_t Length() const { return size(); }
  bool empty() const { return size() == 0; }

  // 0 or null past the end.
  return_type Get(uoffset_t index) const {
    return index < size() ? Element<T>::at(Data() + index * sizeof(T)) : return_type();
  }
  return_type operator[](uoffset_t index) const { return Get(index); }
  const_iterator begin() const { return const_iterator(Data()); }
  const_iterator end() const { return const_iterator(Data() + size() * sizeof(T)); }

  const uint8_t* Data() const { return reinterpret_cast<const uint8_t*>(this) + sizeof(uoffset_t); }
  // Aligned only if the model is.
  const T* data() const { return reinterpret_cast<const T*>(Data()); }
};

struct String : Vector<char> {
  const char* c_str() const { return data(); }
#ifdef MIDGE_TFLM_HAS_STANDARD_LIBRARY
  std::string str() const { return {data(), size()}; }
#endif
};

// Stands for the offset that points to a table, as a file's first word does to the model's. Fields
// are numbered as in midge::Table, which reads them.
class Table {
 public:
  Table(const Table&) = delete;

 protected:
  // For the schema's tables, which are in another namespace.
  using String = flat::String;
  template <class T>
  using Offset = flat::Offset<T>;
  template <class T>
  using Vector = flat::Vector<T>;
  template <class T>
  using Tables = Vector<Offset<T>>;

  int8_t read_byte(int field) const;
  uint32_t read_word(int field, uint32_t fallback = 0) const;
  uint64_t read_long_word(int field) const;

  // These give null for a field that is absent.
  template <class T>
  const Vector<T>* vector(int field) const {
    return static_cast<const Vector<T>*>(find_vector(field));
  }
  const String* string(int field) const { return static_cast<const String*>(find_vector(field)); }

 private:
  const void* find_vector(int field) const;
};

// The bytes for tflite::VerifyModelBuffer() to check. The limit on tables bounds the time that a
// file can take by pointing to the same ones again and again.
class Verifier {
 public:
  Verifier(const uint8_t* bytes, size_t size, uoffset_t /*max_depth*/ = 64,
           uoffset_t max_tables = 1000000, bool /*check_alignment*/ = true)
      : bytes_(bytes), size_(size), max_tables_(max_tables) {}

  bool holds_a_model() const;

 private:
  const uint8_t* bytes_;
  size_t size_;
  uoffset_t max_tables_;
};

}  // namespace flat
}  // namespace tflm
}  // namespace midge

// Names that come through a using-directive give way to those of the real FlatBuffers library, so a
// program can have that too.
namespace flatbuffers {
using namespace ::midge::tflm::flat;  // NOLINT(google-build-using-namespace)
}  // namespace flatbuffers
