// What crosses to a plugin comes from malloc(), since either side may free it.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

#include "session/plugin/abi.h"

namespace midge::host::abi {

inline void* reallocate(void* memory, size_t bytes) {
  void* moved = std::realloc(memory, bytes);
  if (moved == nullptr) throw std::bad_alloc();
  return moved;
}

// From anything with size() and operator[].
template <class T, class Values>
Array<T>* new_array(const Values& values) {
  const auto count = static_cast<int>(values.size());
  auto* array = static_cast<Array<T>*>(reallocate(nullptr, sizeof(Array<T>) + count * sizeof(T)));
  array->size = count;
  for (int i = 0; i < count; ++i) array->begin()[i] = static_cast<T>(values[i]);
  return array;
}

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
using OwnedInts = std::unique_ptr<IntArray, Free>;

}  // namespace midge::host::abi
