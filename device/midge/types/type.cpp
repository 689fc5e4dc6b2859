#include "midge/types/type.h"

namespace midge {
namespace {

constexpr unsigned kTypeCount = static_cast<unsigned>(Type::kFloat8E5m2) + 1;

}  // namespace

const char* type_name(Type type) {
  static constexpr const char* kNames[kTypeCount] = {
      "float32",  "float16",  "int32",     "uint8",         "int64",      "string",
      "bool",     "int16",    "complex64", "int8",          "float64",    "complex128",
      "uint64",   "resource", "variant",   "uint32",        "uint16",     "int4",
      "bfloat16", "int2",     "uint4",     "float8_e4m3fn", "float8_e5m2"};
  const auto index = static_cast<unsigned>(type);
  return index < kTypeCount ? kNames[index] : "unknown";
}

int type_bits(Type type) {
  static constexpr uint8_t kBits[kTypeCount] = {32, 16, 32, 8,  64, 0, 8,  16, 64, 8, 64, 128,
                                                64, 0,  0,  32, 16, 4, 16, 2,  4,  0, 0};
  const auto index = static_cast<unsigned>(type);
  return index < kTypeCount ? kBits[index] : 0;
}

}  // namespace midge
