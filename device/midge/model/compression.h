// TFLM's look-up table compression, in the form that a model declares in its metadata.
#pragma once

#include <stdint.h>

#include "midge/model/model.h"

namespace midge {

// The tensor's own buffer holds packed indices into tables of values.
struct Compression {
  bool present;
  uint8_t index_bits;
  int32_t value_buffer;
};

class CompressedTensors {
 public:
  explicit CompressedTensors(const Model& model) {
    const Vector<uint8_t> bytes = model.metadata("COMPRESSION_METADATA");
    file_ = {bytes.data(), static_cast<uint32_t>(bytes.size()), false};
  }

  Compression find(int32_t subgraph, int32_t tensor) const {
    if (file_.size == 0) return {};
    const Tables entries = Table::root_of(file_).tables(1)[subgraph].tables(0);
    for (int32_t i = 0; i < entries.size(); ++i) {
      const Table entry = entries[i];
      if (entry.get<int32_t>(0) != tensor) continue;
      return {true, entry.get<uint8_t>(2), entry.get<int32_t>(1)};
    }
    return {};
  }

 private:
  File file_{};
};

}  // namespace midge
