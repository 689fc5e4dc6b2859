#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/loader/node.h"
#include "midge/ops/common/window.h"

namespace midge {

// The options of MediaPipe's custom operators: a C struct of 32-bit fields, the padding first.
class MediaPipeOptions {
 public:
  enum Field { kPadding, kStrideX, kStrideY, kWidth, kHeight, kActivation };

  explicit MediaPipeOptions(const Node& node)
      : fields_(node.custom_options().data(), node.custom_options().size() / sizeof(int32_t)) {}

  int32_t operator[](Field field) const { return fields_[field]; }
  // There the numbers start from 1, so a missing or unknown one becomes no Padding at all.
  Padding padding() const { return static_cast<Padding>(enumerator(kPadding) - 1); }
  uint8_t enumerator(Field field) const {
    return fields_[field] >= 0 ? saturate<uint8_t>(fields_[field]) : UINT8_MAX;
  }

 private:
  Vector<int32_t> fields_;
};

}  // namespace midge
