// The custom options are a FlexBuffer vector of two strings: the operator's name, and a NodeDef
// message. These are the parts of it that matter, from TensorFlow's node_def.proto and
// attr_value.proto:
//
//   NodeDef    { map<string, AttrValue> attr = 5; }   Each entry is { key = 1; value = 2; }.
//   AttrValue  { ListValue list = 1; bytes s = 2; int64 i = 3; bool b = 5; DataType type = 6; }
//   ListValue  { repeated int64 i = 3; }
#include "midge/model/flex_attributes.h"

#include "midge/base/numeric.h"
#include "midge/model/flexbuffer.h"
#include "midge/model/model.h"
#include "midge/model/protobuf.h"

namespace midge {
namespace {

constexpr uint32_t kAttribute = 5;
enum EntryField { kKey = 1, kValue = 2 };
enum ValueField { kList = 1, kText = 2, kInteger = 3, kFlag = 5, kDataType = 6 };

struct Field {
  bool present = false;
  uint64_t bits = 0;
  Vector<uint8_t> bytes;
};

// Of several with one number, the last counts.
Field field_of(Vector<uint8_t> message, uint32_t number) {
  Field found;
  for (ProtoReader field(message); field.next();) {
    if (field.number() == number) found = {true, field.bits(), field.bytes()};
  }
  return found;
}

bool equals(Vector<uint8_t> bytes, const char* text) {
  for (int32_t i = 0; i < bytes.size(); ++i) {
    if (text[i] == '\0' || bytes[i] != static_cast<uint8_t>(text[i])) return false;
  }
  return text[bytes.size()] == '\0';
}

int32_t as_int32(uint64_t bits) { return saturate<int32_t>(static_cast<int64_t>(bits)); }

bool is_whole(Vector<uint8_t> message) {
  ProtoReader field(message);
  while (field.next()) continue;
  return !field.is_damaged();
}

// Gives the number of integers in a ListValue, or -1 if it is damaged. A writer may put each in a
// field of its own, or pack them into one.
int32_t read_list(Vector<uint8_t> list, Span<int32_t> values) {
  size_t count = 0;
  const auto add = [&](uint64_t bits) {
    if (count < values.size()) values[count] = as_int32(bits);
    ++count;
  };
  ProtoReader field(list);
  while (field.next()) {
    if (field.number() != kInteger) continue;
    if (!field.is_delimited()) add(field.bits());
    ProtoReader packed(field.bytes());
    while (packed.next_packed()) add(packed.bits());
    if (packed.is_damaged()) return -1;
  }
  return field.is_damaged() ? -1 : static_cast<int32_t>(count);
}

bool is_whole_node(Vector<uint8_t> node) {
  ProtoReader field(node);
  while (field.next()) {
    if (field.number() != kAttribute) continue;
    const Vector<uint8_t> value = field_of(field.bytes(), kValue).bytes;
    if (!is_whole(field.bytes()) || !is_whole(value)) return false;
    if (read_list(field_of(value, kList).bytes, {}) < 0) return false;
  }
  return !node.empty() && !field.is_damaged();
}

}  // namespace

FlexAttributes::FlexAttributes(Vector<uint8_t> custom_options)
    : node_(FlexValues(custom_options).string_at(1)), damaged_(!is_whole_node(node_)) {}

Vector<uint8_t> FlexAttributes::find(const char* name) const {
  Vector<uint8_t> value;
  for (ProtoReader field(node_); field.next();) {
    if (field.number() == kAttribute && equals(field_of(field.bytes(), kKey).bytes, name)) {
      value = field_of(field.bytes(), kValue).bytes;
    }
  }
  return value;
}

int32_t FlexAttributes::integer(const char* name, int32_t fallback) const {
  const Field field = field_of(find(name), kInteger);
  return field.present ? as_int32(field.bits) : fallback;
}

bool FlexAttributes::flag(const char* name, bool fallback) const {
  const Field field = field_of(find(name), kFlag);
  return field.present ? field.bits != 0 : fallback;
}

Type FlexAttributes::type(const char* name) const {
  // By their numbers in TensorFlow's types.proto. The gaps are its quantised types.
  constexpr Type kNone = Type::kUnknown;
  static constexpr Type kTypes[] = {kNone,
                                    Type::kFloat32,
                                    Type::kFloat64,
                                    Type::kInt32,
                                    Type::kUint8,
                                    Type::kInt16,
                                    Type::kInt8,
                                    Type::kString,
                                    Type::kComplex64,
                                    Type::kInt64,
                                    Type::kBool,
                                    kNone,
                                    kNone,
                                    kNone,
                                    Type::kBfloat16,
                                    kNone,
                                    kNone,
                                    Type::kUint16,
                                    Type::kComplex128,
                                    Type::kFloat16,
                                    Type::kResource,
                                    Type::kVariant,
                                    Type::kUint32,
                                    Type::kUint64};
  const uint64_t number = field_of(find(name), kDataType).bits;
  return number < sizeof(kTypes) / sizeof(Type) ? kTypes[number] : kNone;
}

bool FlexAttributes::text_is(const char* name, const char* text, const char* fallback) const {
  const Field field = field_of(find(name), kText);
  return field.present ? equals(field.bytes, text) : compare_text(fallback, text) == 0;
}

int32_t FlexAttributes::integers(const char* name, Span<int32_t> values) const {
  return greater<int32_t>(read_list(field_of(find(name), kList).bytes, values), 0);
}

}  // namespace midge
