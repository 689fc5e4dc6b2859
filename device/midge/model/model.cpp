#include "midge/model/model.h"

#include "midge/base/numeric.h"
#include "midge/model/builtin.h"

namespace midge {

Type StoredTensor::type() const {
  const auto type = static_cast<Type>(table.get<uint8_t>(1));
  return type <= Type::kFloat8E5m2 ? type : Type::kUnknown;
}

Table StoredOperator::options() const {
  // The first union ran out of numbers, so newer operators use a second one.
  const Table first = table.table(4);
  return first.present() ? first : table.table(12);
}

Vector<uint8_t> StoredOperator::custom_options() const {
  const Vector<uint8_t> inline_bytes = table.vector<uint8_t>(5);
  return inline_bytes.empty() ? table.appended_bytes(9) : inline_bytes;
}

bool Model::has_identifier(const File& file) {
  return file.size >= 8 &&
         load_unaligned<uint32_t>(file.data + 4) == load_unaligned<uint32_t>("TFL3");
}

int32_t Model::find_signature(const char* name) const {
  for (int32_t i = 0; i < signature_count(); ++i) {
    if (compare_text(signature(i).name(), name) == 0) return signature(i).subgraph();
  }
  return -1;
}

OperatorId Model::operator_id(const StoredOperator& op) const {
  const Table entry = operator_codes()[op.opcode()];
  // Old files have only the 8-bit field, and new ones cap it at 127.
  const auto code = greater<int32_t>(entry.get<int8_t>(0), entry.get<int32_t>(3));
  if (code == OperatorId::kCustom) return entry.string(1);
  return static_cast<int>(code);
}

Vector<uint8_t> Model::buffer(int32_t index, Table* stored) const {
  if (index == 0 && buffers_.size() == 0) return {};
  const Table entry = buffers_[index];
  if (stored != nullptr) *stored = entry;
  const Vector<uint8_t> inline_bytes = entry.vector<uint8_t>(0);
  return inline_bytes.empty() ? entry.appended_bytes(1) : inline_bytes;
}

Vector<uint8_t> Model::metadata(const char* name) const {
  const Tables entries = root_.tables(6);
  for (int32_t i = 0; i < entries.size(); ++i) {
    if (compare_text(entries[i].string(0), name) == 0) return buffer(entries[i].get<int32_t>(1));
  }
  return {};
}

int compare_text(const char* a, const char* b) {
  for (; *a == *b && *a != '\0'; ++a) ++b;
  return static_cast<uint8_t>(*a) - static_cast<uint8_t>(*b);
}

const char* operator_name(OperatorId id) {
  const char* name = id.custom_name != nullptr ? id.custom_name : builtin_name(id.code);
  return name != nullptr ? name : "UNKNOWN";
}

}  // namespace midge
