#include "record.h"

#include <algorithm>
#include <utility>

#include "midge/base/numeric.h"

namespace midge::fuzz {
namespace {

template <class Visit>
auto with_width(int width, Visit visit) {
  if (width == 1) return visit(int8_t{});
  if (width == 2) return visit(int16_t{});
  return width == 4 ? visit(int32_t{}) : visit(int64_t{});
}

class Reader {
 public:
  explicit Reader(const File& file) : budget_(file.size) {}

  Record read(Table table, const Layout& layout) {
    Record record;
    for (const Field& field : layout) {
      if (field.kind == Field::kNumber || field.kind == Field::kArray) {
        with_width(field.width, [&](auto zero) { read_values(table, field, zero, record); });
      } else if (field.kind == Field::kTable) {
        const Table inner = table.table(field.number);
        if (inner.present()) record.table(field.number) = read(inner, field.layout(record));
      } else {
        const Tables list = table.tables(field.number);
        for (int32_t i = 0; i < list.size() && spend(4); ++i)
          record.lists[field.number].push_back(read(list[i], field.layout(record)));
      }
    }
    return record;
  }

 private:
  template <class T>
  void read_values(Table table, const Field& field, T zero, Record& record) {
    if (field.kind == Field::kNumber) {
      const T value = table.get<T>(field.number, zero);
      const bool is_present = value == table.get<T>(field.number, 1);
      if (is_present) record.numbers[field.number] = static_cast<int32_t>(value);
      if (sizeof(T) == 8) record.long_numbers.insert(field.number);
      return;
    }
    const Vector<T> values = table.vector<T>(field.number);
    const size_t size = values.size() * sizeof(T);
    if (values.data() != nullptr && spend(size))
      record.arrays[field.number] = {sizeof(T), {values.data(), values.data() + size}};
  }

  // Many offsets can point to one part, so a small file could unfold into a vast tree.
  bool spend(size_t bytes) { return (budget_ -= static_cast<int64_t>(bytes)) >= 0; }

  int64_t budget_;
};

// Writes parents before their children, since offsets point forwards.
class Writer {
 public:
  std::vector<uint8_t> write(const Record& root) && {
    bytes_ = {0, 0, 0, 0, 'T', 'F', 'L', '3'};
    write_table(0, root);
    return std::move(bytes_);
  }

 private:
  // Each of these three writes its part at the end, and points the offset at `slot` to it.
  void write_table(size_t slot, const Record& record) {
    std::map<int, size_t> places;
    size_t size = 4;
    const auto place = [&](int field) {
      places[field] = std::exchange(size, size + 4 + 4 * record.long_numbers.count(field));
    };
    for (const auto& [field, value] : record.numbers) place(field);
    for (const auto& [field, array] : record.arrays) place(field);
    for (const auto& [field, table] : record.tables) {
      if (!table.empty()) place(field);
    }
    for (const auto& [field, list] : record.lists) place(field);

    const size_t vtable_size = 4 + (places.empty() ? 0 : 2 * (places.rbegin()->first + 1));
    const size_t vtable = append(vtable_size);
    put<uint16_t>(vtable, vtable_size);
    put<uint16_t>(vtable + 2, size);
    for (const auto& [field, at] : places) put<uint16_t>(vtable + 4 + size_t{2} * field, at);

    const size_t table = append(size);
    put<uint32_t>(slot, table - slot);
    put<uint32_t>(table, table - vtable);
    for (const auto& [field, value] : record.numbers) {
      const size_t at = table + places[field];
      record.long_numbers.count(field) != 0 ? put<int64_t>(at, value) : put<uint32_t>(at, value);
    }
    for (const auto& [field, array] : record.arrays) write_array(table + places[field], array);
    for (const auto& [field, inner] : record.tables) {
      if (!inner.empty()) write_table(table + places[field], inner[0]);
    }
    for (const auto& [field, list] : record.lists) write_list(table + places[field], list);
  }

  void write_array(size_t slot, const Array& array) {
    // The zero behind it ends a string.
    const size_t start = append(4 + array.bytes.size() + 1);
    put<uint32_t>(slot, start - slot);
    put<uint32_t>(start, array.bytes.size() / array.width);
    std::copy(array.bytes.begin(), array.bytes.end(), &bytes_[start + 4]);
  }

  void write_list(size_t slot, const std::vector<Record>& list) {
    const size_t start = append(4 + 4 * list.size());
    put<uint32_t>(slot, start - slot);
    put<uint32_t>(start, list.size());
    for (size_t i = 0; i < list.size(); ++i) write_table(start + 4 + 4 * i, list[i]);
  }

  size_t append(size_t size) {
    const size_t start = round_up<size_t>(bytes_.size(), 4);
    bytes_.resize(start + size);
    return start;
  }

  template <class T, class Value>
  void put(size_t at, Value value) {
    store_unaligned(&bytes_[at], static_cast<T>(value));
  }

  std::vector<uint8_t> bytes_;
};

}  // namespace

Record read_record(const File& file, const Layout& layout) {
  return Reader(file).read(Table::root_of(file), layout);
}

std::vector<uint8_t> write_model(const Record& root) { return Writer().write(root); }

}  // namespace midge::fuzz
