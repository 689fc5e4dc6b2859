// A custom operator's options. A program that has the real library gets that, and any other gets
// the calls that read numbers from a map: flexbuffers::GetRoot(data,
// size).AsMap()["key"].AsInt32().
#pragma once

#if defined(__has_include_next)
#if __has_include_next("flatbuffers/flexbuffers.h")
#define MIDGE_LITERT_HAS_FLEXBUFFERS
#endif
#endif

#ifdef MIDGE_LITERT_HAS_FLEXBUFFERS
#pragma GCC system_header
#include_next "flatbuffers/flexbuffers.h"
#else

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "midge/model/flexbuffer.h"

namespace flexbuffers {
// So that these cannot meet the real classes in another library of the program.
inline namespace midge_litert {

// One that is missing or is no number reads as 0.
class Number {
 public:
  explicit Number(midge::FlexNumber number) : number_(number) {}

  bool IsNull() const { return number_.kind == midge::FlexNumber::kNone; }
  bool IsNumeric() const { return !IsNull(); }
  bool IsFloat() const { return number_.is_real(); }
  double AsDouble() const { return number_.as<double>(); }
  float AsFloat() const { return number_.as<float>(); }
  int64_t AsInt64() const {
    return IsFloat() ? static_cast<int64_t>(AsDouble()) : static_cast<int64_t>(number_.bits);
  }
  uint64_t AsUInt64() const { return static_cast<uint64_t>(AsInt64()); }
  int32_t AsInt32() const { return static_cast<int32_t>(AsInt64()); }
  uint32_t AsUInt32() const { return static_cast<uint32_t>(AsInt64()); }
  bool AsBool() const { return AsInt64() != 0; }

 private:
  midge::FlexNumber number_;
};

class Map {
 public:
  Map(const uint8_t* data, size_t size) : values_({data, static_cast<uint32_t>(size)}) {}

  size_t size() const { return static_cast<size_t>(values_.size()); }
  Number operator[](const char* key) const { return Number(values_.find(key)); }
  Number operator[](const std::string& key) const { return (*this)[key.c_str()]; }

 private:
  midge::FlexValues values_;
};

struct Root {
  Map map;

  Map AsMap() const { return map; }
};

inline Root GetRoot(const uint8_t* data, size_t size) { return {{data, size}}; }
inline Root GetRoot(const std::vector<uint8_t>& bytes) { return {{bytes.data(), bytes.size()}}; }

}  // namespace midge_litert
}  // namespace flexbuffers

#endif
