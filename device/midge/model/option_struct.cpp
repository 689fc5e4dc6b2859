#include "midge/model/option_struct.h"

#include <string.h>

#include "midge/base/numeric.h"

namespace midge {

template <class T>
void OptionStructWriter::append(T value) {
  used_ = round_up(used_, sizeof(T));
  memcpy(data_ + used_, &value, sizeof(T));
  used_ += sizeof(T);
}

void OptionStructWriter::add(OptionKind kind, int number, uint8_t fallback) {
  const auto byte = [&] { return options_.get<uint8_t>(number, fallback); };
  switch (kind) {
    case OptionKind::kInt:
    case OptionKind::kFloat:  // Its bits.
    case OptionKind::kLong:   // Its low half, which comes first.
      return append(options_.get<int32_t>(number, fallback));
    case OptionKind::kBool:
      return append(byte() != 0);
    case OptionKind::kEnum:
      return append<int32_t>(byte());
    case OptionKind::kEnumFromOne:
      return append<int32_t>(byte() + 1);
    case OptionKind::kType:
      return append<int32_t>(type_number_(static_cast<Type>(byte())));
    case OptionKind::kDims: {
      constexpr int32_t kRoom = 8;
      const Vector<int32_t> dims = options_.vector<int32_t>(number);
      for (int32_t i = 0; i < kRoom; ++i) append(dims[i]);
      return append(lesser(dims.size(), kRoom));
    }
    case OptionKind::kFloats: {
      const Vector<float> values = options_.vector<float>(number);
      append(values.size());
      return append(reinterpret_cast<uintptr_t>(values.data()));
    }
    case OptionKind::kNone:
    case OptionKind::kFileOnly:
      return;
  }
}

}  // namespace midge
