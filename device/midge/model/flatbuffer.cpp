#include "midge/model/flatbuffer.h"

namespace midge {
namespace {

constexpr uint32_t kOffsetBytes = 4;

// Where the offset at `position` points, if a word fits there; otherwise 0.
uint32_t follow(const File& file, uint32_t position) {
  const uint64_t target = uint64_t{position} + load_unaligned<uint32_t>(file.data + position);
  return file.holds(target, kOffsetBytes) ? static_cast<uint32_t>(target) : 0;
}

}  // namespace

// A table starts with the distance back to its vtable, which holds its own size, the table's size,
// and then each field's offset within the table, all as 16-bit numbers.
Table::Table(const File& file, uint32_t position) {
  if (!file.holds(position, kOffsetBytes)) return;
  const uint32_t start = follow(file, position);
  if (start == 0) return;
  const uint32_t vtable = start - load_unaligned<uint32_t>(file.data + start);
  if (!file.holds(vtable, 4) || !file.holds(vtable, load_unaligned<uint16_t>(file.data + vtable))) {
    return;
  }
  file_ = &file;
  position_ = start;
}

uint32_t Table::find(int field, uint32_t bytes) const {
  if (file_ == nullptr) return 0;
  const uint8_t* vtable =
      file_->data + (position_ - load_unaligned<uint32_t>(file_->data + position_));
  if (2 * (field + 3) > load_unaligned<uint16_t>(vtable)) return 0;
  const uint32_t offset = load_unaligned<uint16_t>(vtable, field + 2);
  return offset != 0 && file_->holds(position_ + offset, bytes) ? position_ + offset : 0;
}

Table::Extent Table::find_vector(int field, uint32_t element_bytes) const {
  const uint32_t slot = find(field, kOffsetBytes);
  const uint32_t start = slot != 0 ? follow(*file_, slot) : 0;
  if (start == 0) return {0, 0};
  const auto count = load_unaligned<uint32_t>(file_->data + start);
  if (!file_->holds(start + kOffsetBytes, uint64_t{count} * element_bytes)) return {0, 0};
  return {start + kOffsetBytes, count};
}

const char* Table::string(int field) const {
  const Extent text = find_vector(field, 1);
  if (text.position == 0 || !file_->holds(text.position, text.count + 1)) return "";
  if (file_->data[text.position + text.count] != 0) {
    file_->damaged = true;
    return "";
  }
  return reinterpret_cast<const char*>(file_->data + text.position);
}

Table Table::table(int field) const {
  const uint32_t slot = find(field, kOffsetBytes);
  return slot != 0 ? Table(*file_, slot) : Table();
}

Tables Table::tables(int field) const {
  const Extent extent = find_vector(field, kOffsetBytes);
  return {file_, extent.position, extent.count};
}

Vector<uint8_t> Table::appended_bytes(int offset_field) const {
  const auto offset = get<uint64_t>(offset_field);
  const auto size = get<uint64_t>(offset_field + 1);
  // The converter writes 1 as a placeholder.
  if (offset <= 1 || !file_->holds(offset, size)) return {};
  return {file_->data + offset, static_cast<uint32_t>(size)};
}

Table Tables::operator[](int32_t index) const {
  if (index >= 0 && index < size_) return {*file_, position_ + kOffsetBytes * index};
  if (file_ != nullptr) file_->damaged = true;
  return {};
}

}  // namespace midge
