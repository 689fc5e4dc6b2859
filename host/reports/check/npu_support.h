// What each NPU's compiler leaves on the CPU, as far as operators, types and ranks can tell. The
// compilers have further limits, on strides and sizes for one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "midge/model/model.h"

namespace midge::host {

enum class Chip : uint8_t { kCoral, kEthosU55, kEthosU85 };  // The U65 counts as a U55.

struct Obstacle {
  enum class Kind : uint8_t {
    kFloat,       // It computes in float.
    kConversion,  // It is a QUANTIZE from float, or a DEQUANTIZE to it.
    kTooNew,      // The compiler cannot read it, and so refuses the whole model.
    kOther,
  };
  Kind kind;
  std::string text;  // Such as "it has int16 tensors".
};

std::optional<Obstacle> find_obstacle(const File& file, const Subgraph& graph,
                                      const StoredOperator& layer, Chip chip);

}  // namespace midge::host
