#include "litert/engine/write_options.h"

#include <algorithm>
#include <array>

#include "midge/base/memory.h"
#include "midge/base/numeric.h"
#include "session/plugin/tensor_table.h"

namespace midge::litert {
namespace {

// Reads a struct's members in turn. Each is aligned to its size.
class Members {
 public:
  explicit Members(const void* data) : data_(static_cast<const uint8_t*>(data)) {}

  template <class T>
  T next() {
    used_ = round_up(used_, sizeof(T)) + sizeof(T);
    return load_unaligned<T>(data_ + used_ - sizeof(T));
  }

 private:
  const uint8_t* data_;
  size_t used_ = 0;
};

// The elements of a vector field, as their bits.
std::vector<uint32_t> read_list(OptionKind kind, Members& members) {
  if (kind == OptionKind::kDims) {
    std::array<uint32_t, 8> dims = {};
    for (uint32_t& dim : dims) dim = members.next<uint32_t>();
    const auto count = std::min<size_t>(members.next<uint32_t>(), dims.size());
    return {dims.begin(), dims.begin() + count};
  }
  std::vector<uint32_t> values(std::max(members.next<int32_t>(), 0));
  const auto* first = reinterpret_cast<const void*>(members.next<uintptr_t>());
  for (size_t i = 0; i < values.size(); ++i) values[i] = load_unaligned<uint32_t>(first, i);
  return values;
}

}  // namespace

void write_options(FlatWriter& out, size_t link, const OptionTable& table, const void* data) {
  Members members(data);
  FlatWriter::Fields fields;
  std::map<int, std::vector<uint32_t>> lists;
  for (const OptionField& field : table.fields) {
    switch (field.kind) {
      case OptionKind::kInt:
      case OptionKind::kFloat:  // Its bits.
      case OptionKind::kLong:
      case OptionKind::kEnum:
        fields[field.number] = members.next<int32_t>();
        break;
      case OptionKind::kBool:
        fields[field.number] = members.next<uint8_t>() != 0 ? 1 : 0;
        break;
      case OptionKind::kEnumFromOne:
        fields[field.number] = members.next<uint32_t>() - 1;
        break;
      case OptionKind::kType: {
        const auto number = std::min<uint32_t>(members.next<uint32_t>(), kTfLiteFloat8E5M2);
        const Type type = host::file_type(static_cast<TfLiteType>(number));
        if (type != Type::kUnknown) fields[field.number] = static_cast<uint8_t>(type);
        break;
      }
      case OptionKind::kDims:
      case OptionKind::kFloats:
        fields[field.number] = 0;
        lists[field.number] = read_list(field.kind, members);
        break;
      case OptionKind::kNone:
      case OptionKind::kFileOnly:
        break;
    }
  }
  const std::map<int, size_t> places = out.table(link, fields);
  for (const auto& [number, list] : lists) out.vector(places.at(number), list.data(), list.size());
}

}  // namespace midge::litert
