#pragma once

#include <stdint.h>

#include "midge/types/status.h"
#include "midge/types/type.h"

namespace midge {

class Node;

// A builtin operator's number in the file format, or a custom operator's name.
struct OperatorId {
  static constexpr int32_t kCustom = 32;

  constexpr OperatorId(int builtin) : code(builtin), custom_name(nullptr) {}
  constexpr OperatorId(const char* name) : code(kCustom), custom_name(name) {}

  int32_t code;
  const char* custom_name;
};

// The kind of arithmetic that an entry handles: mostly the Type of the operator's first input.
enum class Scheme : uint8_t {
  kFloat32 = static_cast<uint8_t>(Type::kFloat32),
  kFloat16 = static_cast<uint8_t>(Type::kFloat16),
  kInt32 = static_cast<uint8_t>(Type::kInt32),
  kUint8 = static_cast<uint8_t>(Type::kUint8),
  kInt64 = static_cast<uint8_t>(Type::kInt64),
  kBool = static_cast<uint8_t>(Type::kBool),
  kInt16 = static_cast<uint8_t>(Type::kInt16),
  kComplex64 = static_cast<uint8_t>(Type::kComplex64),
  kInt8 = static_cast<uint8_t>(Type::kInt8),
  kFloat64 = static_cast<uint8_t>(Type::kFloat64),
  kUint32 = static_cast<uint8_t>(Type::kUint32),
  kUint16 = static_cast<uint8_t>(Type::kUint16),
  kInt4 = static_cast<uint8_t>(Type::kInt4),  // Also integer activations with int4 weights.
  kUint4 = static_cast<uint8_t>(Type::kUint4),
  kHybrid = 30,  // Float activations with quantised weights.
  kAny = 31,
};

// One entry of the list that Interpreter::load() takes. midge's own are in operators.h. Yours is
// {"Name", prepare_function, Scheme::kAny}; see docs/adding-an-operator.md.
struct Operator {
  OperatorId id;
  Status (*prepare)(Node& node);
  Scheme scheme;
};

}  // namespace midge
