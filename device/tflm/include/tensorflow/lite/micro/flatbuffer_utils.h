#pragma once

#include <stddef.h>
#include <stdint.h>

#include "tensorflow/lite/schema/schema_generated.h"

namespace tflite {

inline uint32_t NumSubgraphOperators(const SubGraph* subgraph) {
  return subgraph->operators() != nullptr ? subgraph->operators()->size() : 0;
}
inline uint32_t NumSubgraphOperators(const Model* model, int subgraph) {
  return NumSubgraphOperators(model->subgraphs()->Get(static_cast<uint32_t>(subgraph)));
}

// A custom operator's options: the numbers of a FlexBuffer map, in the order of their sorted keys.
// One that is missing, damaged or not a number reads as 0.
class FlexbufferWrapper {
 public:
  FlexbufferWrapper(const uint8_t* buffer, size_t bytes) : buffer_(buffer), bytes_(bytes) {}

  size_t size() const;
  int64_t ElementAsInt64(size_t index) const;
  double ElementAsDouble(size_t index) const;
  uint64_t ElementAsUInt64(size_t index) const {
    return static_cast<uint64_t>(ElementAsInt64(index));
  }
  int32_t ElementAsInt32(size_t index) const { return static_cast<int32_t>(ElementAsInt64(index)); }
  bool ElementAsBool(size_t index) const { return ElementAsInt64(index) != 0; }
  float ElementAsFloat(size_t index) const { return static_cast<float>(ElementAsDouble(index)); }

 private:
  const uint8_t* buffer_;
  size_t bytes_;
};

}  // namespace tflite
