// A FlatBuffer taken apart, so that anything in it can change size and it can be written again.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <set>
#include <vector>

#include "midge/model/flatbuffer.h"

namespace midge::fuzz {

struct Record;
struct Field;
using Layout = std::vector<Field>;

// What a table's field holds. A FlatBuffer does not say.
struct Field {
  enum Kind : uint8_t { kNumber, kArray, kTable, kTables };

  int number;
  Kind kind = kNumber;
  int width = 4;  // Of a number, or of an array's elements. A string is an array of bytes.
  // Of a table or of each in a list. A union's depends on an earlier field of its parent.
  const Layout& (*layout)(const Record& parent) = nullptr;
};

struct Array {
  int width = 1;
  std::vector<uint8_t> bytes;
};

// One table, with its fields by number.
struct Record {
  std::map<int, int32_t> numbers;  // A narrower one is the low bytes.
  std::set<int> long_numbers;      // Those of them that are written as an int64.
  std::map<int, Array> arrays;
  std::map<int, std::vector<Record>> tables;  // One each, or none.
  std::map<int, std::vector<Record>> lists;

  int32_t number(int field) const { return numbers.count(field) != 0 ? numbers.at(field) : 0; }

  // Adds it if it is absent.
  Record& table(int field) {
    tables[field].resize(1);
    return tables[field][0];
  }

  template <class T>
  std::vector<T> get(int field) const {
    if (arrays.count(field) == 0) return {};
    std::vector<T> values(arrays.at(field).bytes.size() / sizeof(T));
    if (!values.empty())
      std::memcpy(values.data(), arrays.at(field).bytes.data(), values.size() * sizeof(T));
    return values;
  }

  template <class T>
  void set(int field, const std::vector<T>& values) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    arrays[field] = {sizeof(T), {bytes, bytes + values.size() * sizeof(T)}};
  }
};

// What is damaged is left out.
Record read_record(const File& file, const Layout& layout);

// A .tflite file with this root.
std::vector<uint8_t> write_model(const Record& root);

}  // namespace midge::fuzz
