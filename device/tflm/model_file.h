#pragma once

#include "midge/base/limits.h"
#include "midge/model/model.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace midge::tflm {

// GetModel() takes no length, so the bytes are trusted to be whole.
inline File file_of(const tflite::Model* model) {
  return {reinterpret_cast<const uint8_t*>(model), model != nullptr ? kMaxBytes : 0, false};
}

}  // namespace midge::tflm
