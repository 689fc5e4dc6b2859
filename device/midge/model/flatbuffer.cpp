#include "midge/model/flatbuffer.h"

#include "midge/base/attributes.h"
#include "midge/base/numeric.h"

namespace midge {
namespace {

constexpr uint32_t kOffsetBytes = 4;

// Where the offset at `position` points, if a word fits there; otherwise 0.
MIDGE_ALWAYS_INLINE uint32_t follow(const File& file, uint32_t position) {
  const auto offset = load_unaligned<uint32_t>(file.data + position);
  if (offset <= file.size - position - kOffsetBytes) return position + offset;
  file.damaged = true;
  return 0;
}

// A table starts with the distance back to its vtable, which holds its own size, the table's size,
// and then each field's offset within the table, all as 16-bit numbers.
MIDGE_ALWAYS_INLINE uint32_t find_field(const File& file, uint32_t table, int field,
                                        uint32_t bytes) {
  const uint8_t* vtable = file.data + (table - load_unaligned<uint32_t>(file.data + table));
  const int entry = field + 2;
  if (entry >= load_unaligned<uint16_t>(vtable) / 2) return 0;
  const uint32_t offset = load_unaligned<uint16_t>(vtable, entry);
  if (offset == 0) return 0;
  if (table + offset + bytes <= file.size) return table + offset;
  file.damaged = true;
  return 0;
}

uint32_t position_in(const File& file, const uint8_t* address) {
  return static_cast<uint32_t>(address - file.data);
}

}  // namespace

Table::Table(const File& file, uint32_t position) {
  const uint32_t start = follow(file, position);
  if (start == 0) return;
  const uint32_t vtable = start - load_unaligned<uint32_t>(file.data + start);
  if (vtable > file.size - kOffsetBytes ||
      load_unaligned<uint16_t>(file.data + vtable) > file.size - vtable) {
    file.damaged = true;
    return;
  }
  file_ = &file;
  position_ = start;
}

uint32_t Table::find(int field, uint32_t bytes) const {
  return file_ != nullptr ? find_field(*file_, position_, field, bytes) : 0;
}

Vector<uint8_t> Table::find_vector(int field, uint32_t size_shift) const {
  if (file_ == nullptr) return {};
  const uint32_t slot = find_field(*file_, position_, field, kOffsetBytes);
  const uint32_t start = slot != 0 ? follow(*file_, slot) : 0;
  if (start == 0) return {};
  const auto count = load_unaligned<uint32_t>(file_->data + start);
  if (count <= (file_->size - start - kOffsetBytes) >> size_shift) {
    return {file_->data + start + kOffsetBytes, count};
  }
  file_->damaged = true;
  return {};
}

const char* Table::string(int field) const {
  const Vector<uint8_t> text = vector<uint8_t>(field);
  if (text.data() == nullptr) return "";
  const uint8_t* end = text.data() + text.size();
  if (position_in(*file_, end) < file_->size && *end == 0) {
    return reinterpret_cast<const char*>(text.data());
  }
  file_->damaged = true;
  return "";
}

Table Table::table(int field) const {
  if (file_ == nullptr) return {};
  const uint32_t slot = find_field(*file_, position_, field, kOffsetBytes);
  return slot != 0 ? Table(*file_, slot) : Table();
}

Vector<uint8_t> Table::appended_bytes(int offset_field) const {
  const auto capped = [this](int field) {
    return static_cast<uint32_t>(lesser<uint64_t>(get<uint64_t>(field), UINT32_MAX));
  };
  const uint32_t offset = capped(offset_field);
  const uint32_t size = capped(offset_field + 1);
  // The converter writes 1 as a placeholder.
  if (offset <= 1 || !file_->holds(offset, size)) return {};
  return {file_->data + offset, size};
}

Table Tables::operator[](int32_t index) const {
  if (offsets_.has(index)) {
    return {*file_, position_in(*file_, offsets_.data()) + kOffsetBytes * index};
  }
  if (file_ != nullptr) file_->damaged = true;
  return {};
}

}  // namespace midge
