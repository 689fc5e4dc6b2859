#pragma once

#include "midge/base/limits.h"
#include "midge/model/model.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace midge::tflm {

// GetModel() takes no length, so the bytes are trusted to be whole.
inline File file_of(const tflite::Model* model) {
  return {reinterpret_cast<const uint8_t*>(model), model != nullptr ? kMaxBytes : 0, false};
}

// How far apart the parts of a model may lie for the schema's accessors.
constexpr uint32_t kSchemaReach = kMaxBytes / 2;

// The same vector as the schema's accessors give it: null if it is absent.
template <class T>
const flat::Vector<T>* flat_vector(Vector<T> elements) {
  if (elements.data() == nullptr) return nullptr;
  return reinterpret_cast<const flat::Vector<T>*>(elements.data() - sizeof(flat::uoffset_t));
}

}  // namespace midge::tflm
